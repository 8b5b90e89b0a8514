-- A small heap whose every part has a known place in this file. It says "ready" and waits for a
-- line. With "churn" it then replaces its chains for ever, and their number of links stays the same.
module Main (main, combine) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import qualified Data.Map as Map
import Foreign.StablePtr
import GHC.Conc (labelThread)
import GHC.Magic (noinline)
import System.Environment
import System.IO
import System.IO.Unsafe (unsafePerformIO)
import System.Mem
import System.Timeout

data Session = Session !Int !Int

-- Three sizes, of which the last fits no slot of the non-moving collector exactly.
data Chain
  = End
  | Short !Chain
  | Middle !Int !Int !Chain
  | Long !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Int !Chain

{-# NOINLINE bump #-}
bump :: IORef Int -> Int -> IO ()
bump total n = readIORef total >>= \old -> writeIORef total (old * 3 + n)

{-# NOINLINE combine #-}
combine :: Int -> Int -> Int
combine a b = a * b + 1

{-# NOINLINE sessions #-}
sessions :: IORef (Map.Map Int Session)
sessions = unsafePerformIO (newIORef Map.empty)

{-# NOINLINE login #-}
login :: Int -> IO ()
login n = let session = Session n n in session `seq` modifyIORef' sessions (Map.insert n session)

-- Always of 20 links, and different enough for a dead one to show if it were counted.
chain :: Int -> Chain
chain n = iterate link End !! 20
  where
    link = case n `mod` 7 of
      0 -> Long n n n n n n n n n n n n n n n n n
      1 -> Middle n n
      _ -> Short

{-# NOINLINE waiter #-}
waiter :: MVar () -> IO ()
waiter gate = timeout 1000000000 (takeMVar gate) >>= print

main :: IO ()
main = do
  total <- newIORef 0
  merged <- newIORef Map.empty
  gate <- newEmptyMVar
  chains <- forM [1 .. 2000] (newIORef <=< evaluate . chain)
  _ <- newStablePtr (total, merged, gate, chains)
  forM_ [1 .. 20000] $ \n -> do
    bump total n
    login n
    modifyIORef' merged (noinline Map.insertWith combine () n)
  forkIO (waiter gate) >>= (`labelThread` "worker 17")
  replicateM_ 3 (threadDelay 1000 >> performMajorGC)
  putStrLn "ready" >> hFlush stdout
  _ <- getLine
  arguments <- getArgs
  when (arguments == ["churn"]) $
    forM_ (zip [1 ..] (cycle chains)) $ \(n, variable) -> do
      writeIORef variable $! chain n
      when (n `mod` 100 == 0) (threadDelay 1000)
  readIORef sessions >>= print . Map.size
