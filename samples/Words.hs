module Main (main) where

import Control.Concurrent (threadDelay)
import Data.List (foldl')
import qualified Data.Map as Map

fib :: Int -> Int
fib n = if n < 2 then n else fib (n - 1) + fib (n - 2)

countEveryWordOfTheText :: [String] -> Map.Map String Int
countEveryWordOfTheText = foldl' (\counts word -> Map.insertWith (+) word 1 counts) Map.empty

generateTheWordsOfTheText :: Int -> [String]
generateTheWordsOfTheText n = [show (i `mod` 5000) | i <- [1 .. n]]

main :: IO ()
main = do
  print (fib 27)
  threadDelay 100000
  print (sum (countEveryWordOfTheText (generateTheWordsOfTheText 100000)))
