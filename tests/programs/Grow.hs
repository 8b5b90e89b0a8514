-- A program that leaks a little on every round. Usage: grow ROUNDS [STATUS]
module Main (main) where

import Control.Monad (forM_, when)
import Data.IORef
import System.Environment (getArgs)
import System.Exit

hoard :: Int -> [Int]
hoard n = {-# SCC hoard #-} [n .. n + 2000]

churn :: Int -> Int
churn n = {-# SCC churn #-} length (concatMap show [n .. n + 100000])

main :: IO ()
main = do
  arguments <- getArgs
  appendFile "starts.txt" (unwords arguments ++ "\n")
  let numbers = map read arguments :: [Int]
  kept <- newIORef []
  forM_ [1 .. head numbers] $ \n -> do
    let more = hoard n
    sum more `seq` churn n `seq` modifyIORef kept (more :)
  readIORef kept >>= \lists -> putStrLn ("kept " ++ show (length (concat lists)))
  when (length numbers > 1) $ exitWith (ExitFailure (numbers !! 1))
