-- Keeps 100,000 thunks more for each line that it reads, and says how many lines there were.
module Main (main, postpone) where

import Control.Monad (replicateM_)
import Data.IORef
import System.IO
import System.Mem (performMajorGC)

data Box = Box Int

postpone :: IORef Box -> IO ()
postpone box = modifyIORef' box (\(Box n) -> Box (n * 3 + 1))
{-# NOINLINE postpone #-}

main :: IO ()
main = do
  box <- newIORef (Box 0)
  let loop count = do
        performMajorGC
        hPutStr stderr ("after " ++ show (count :: Int) ++ "? ")
        end <- isEOF
        if end
          then readIORef box >>= \(Box n) -> n `seq` putStrLn ("bye " ++ show count)
          else getLine >> replicateM_ 100000 (postpone box) >> loop (count + 1)
  loop 0
