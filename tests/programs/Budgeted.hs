-- Programs to hold against budgets. Each goes on until a file named "stop" appears.
--   hold cells|bytes MB   keeps that much, and drops it before it ends
--   steady MB             keeps that much, and makes garbage that grows old
--   leak                  keeps more and more
--   brief MB              keeps that much from a file "up" until a file "down", and then nothing
--   save                  writes "state" once it has been interrupted and "stop" has appeared
module Main (main) where

import Control.Concurrent (threadDelay)
import Control.Exception (evaluate, finally)
import Control.Monad (unless)
import qualified Data.ByteString as Bytes
import Data.IORef
import System.Directory (doesFileExist)
import System.Environment (getArgs)
import System.Mem (performMajorGC)

data Cells = Cell !Int !Cells | End

-- A cell takes 24 bytes.
cells :: Int -> Cells -> Cells
cells 0 rest = rest
cells n rest = rest `seq` cells (n - 1) (Cell n rest)

megabytes :: String -> IO (IORef Cells)
megabytes size = newIORef $! cells (read size * 43690) End

untilFile :: FilePath -> IO () -> IO ()
untilFile name step = doesFileExist name >>= \done ->
  unless done (step >> threadDelay 10000 >> untilFile name step)

keepUntil :: FilePath -> IO () -> IORef a -> IO ()
keepUntil name step kept = untilFile name step >> readIORef kept >>= evaluate >> pure ()

main :: IO ()
main = getArgs >>= \arguments -> case arguments of
  ["hold", "cells", size] -> megabytes size >>= keepUntil "stop" (pure ())
  ["hold", _, size] ->
    (newIORef $! Bytes.replicate (read size * 1048576) 1) >>= keepUntil "stop" (pure ())
  ["steady", size] -> do
    recent <- newIORef []
    let churn = modifyIORef' recent $ \old ->
          let new = cells (1000 + length old) End
              kept = take 20 (new : old)
           in new `seq` length kept `seq` kept
    megabytes size >>= keepUntil "stop" churn
  ["leak"] -> newIORef End >>= \kept -> keepUntil "stop" (modifyIORef' kept (cells 1000)) kept
  ["brief", size] -> do
    untilFile "up" (pure ())
    megabytes size >>= keepUntil "down" (pure ())
    performMajorGC
    writeFile "gone" ""
    untilFile "stop" (pure ())
  _ -> (writeFile "started" "" >> untilFile "never" (pure ())) `finally`
    (writeFile "saving" "" >> untilFile "stop" (pure ()) >> writeFile "state" "saved\n")
