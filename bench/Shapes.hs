{-# LANGUAGE BangPatterns #-}
-- Keeps N numbers in one structure. Usage: shapes list|map|array N +RTS -T
module Main (main) where

import Control.Exception (evaluate)
import Data.Array (listArray)
import qualified Data.Map.Strict as M
import Foreign.StablePtr (newStablePtr)
import Measure (measure)
import System.Environment (getArgs)

keep :: Foldable t => t Int -> IO ()
keep numbers = evaluate (sum numbers) >> newStablePtr numbers >> pure ()

main :: IO ()
main = do
  [shape, count] <- getArgs
  let n = read count :: Int
      scatter !table i | i > n = table
                       | otherwise = scatter (M.insert (i * 7919 `mod` 100000007) (i + 1000) table) (i + 1)
  case shape of
    "list" -> keep [1001 .. 1000 + n]
    "map" -> keep (scatter M.empty 1)
    _ -> keep (listArray (1, n) [1001 ..])
  getContents >>= mapM_ (const measure) . lines
