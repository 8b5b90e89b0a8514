-- A fixed amount of work on a heap of a few megabytes, to be timed with and without a viewer.
module Main (main) where

import Data.List (foldl')
import qualified Data.Map.Strict as M

main :: IO ()
main = print (sum (M.map length (foldl' add M.empty [1 .. 500000 :: Int])))
  where add table n = M.insert (n * 7919 `mod` 20011) (show n) table
