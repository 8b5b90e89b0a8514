{-# LANGUAGE BangPatterns #-}
-- Keeps N numbers in one structure. "busy" is a map that a thread rewrites without rest.
-- Usage: shapes list|map|array|busy N +RTS -T
module Main (main) where

import Control.Concurrent (forkIO)
import Control.Exception (evaluate)
import Control.Monad (forM_, void)
import Data.Array (listArray)
import Data.IORef (modifyIORef', newIORef)
import qualified Data.Map.Strict as M
import Foreign.StablePtr (newStablePtr)
import Measure (measure)
import System.Environment (getArgs)

keep :: Foldable t => t Int -> IO ()
keep numbers = evaluate (sum numbers) >> void (newStablePtr numbers)

main :: IO ()
main = do
  [shape, count] <- getArgs
  let n = read count :: Int
      key i = i * 7919 `mod` 100000007
      scatter !table i | i > n = table
                       | otherwise = scatter (M.insert (key i) (i + 1000) table) (i + 1)
  case shape of
    "list" -> keep [1001 .. 1000 + n]
    "map" -> keep (scatter M.empty 1)
    "busy" -> do
      table <- newIORef $! scatter M.empty 1
      void . forkIO . forM_ [0 ..] $ \i -> modifyIORef' table (M.adjust (+ 1) (key (1 + i `mod` n)))
    _ -> keep (listArray (1, n) [1001 ..])
  getContents >>= mapM_ (const measure) . lines
