{-# LANGUAGE MagicHash, UnboxedTuples #-}
-- Builds a heap with every kind of object, collects, says "ready", and rests until its input ends.
module Main (main, addLazily, combine, table) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import Data.List (foldl')
import qualified Data.Map as Map
import Foreign.ForeignPtr
import Foreign.StablePtr
import GHC.Arr (listArray)
import GHC.Compact (compact)
import GHC.Conc
import GHC.Exts
import GHC.IO (IO (..), unsafePerformIO)
import GHC.Magic (noinline)
import System.IO
import System.Mem
import System.Mem.Weak

data Account = Account !Int [Int]
data Lazy = Lazy Int
data Entry = Entry !Int !Int
data Bytes = Bytes (MutableByteArray# RealWorld)
data Small = Small (SmallMutableArray# RealWorld Int)

keep :: a -> IO ()
keep value = evaluate value >>= void . newStablePtr

keepMany :: Int -> (Int -> IO a) -> IO ()
keepMany count make = foldM (\made i -> (: made) <$> make i) [] [1 .. count] >>= keep

bytes :: Int -> IO Bytes
bytes (I# n) = IO $ \s -> case newByteArray# n s of (# s', a #) -> (# s', Bytes a #)

small :: Int -> IO Small
small (I# n) = IO $ \s -> case newSmallArray# n 0 s of (# s', a #) -> (# s', Small a #)

{-# NOINLINE addLazily #-}
addLazily :: IORef Int -> Int -> IO ()
addLazily total n = readIORef total >>= \old -> writeIORef total (old * 3 + n)

{-# NOINLINE table #-}
table :: [Entry]
table = [Entry i i | i <- [1 .. 20000]]

{-# NOINLINE partly #-}
partly :: (Int -> Int -> Int) -> Int -> IO (Int -> Int)
partly f n = evaluate (f n)

applyLazily :: (Int -> Int -> Int) -> Lazy -> Int -> Lazy
applyLazily f (Lazy old) n = Lazy (f old n)

{-# NOINLINE combine #-}
combine :: Int -> Int -> Int
combine a b = a * b + 1

-- Waits at the bottom of a stack of that many frames.
descend :: IO () -> Int -> IO Int
descend wait 0 = 0 <$ wait
descend wait depth = descend wait (depth - 1) >>= \n -> return $! n + depth

-- A thunk whose evaluation was interrupted.
interrupted :: MVar () -> Int -> IO Lazy
interrupted gate n = do
  started <- newEmptyMVar
  thunk <- newIORef (unsafePerformIO (descend (putMVar started () >> readMVar gate) (n `mod` 50)))
  thread <- forkIO (readIORef thunk >>= void . evaluate)
  takeMVar started
  killThread thread
  Lazy <$> readIORef thunk

awaitBlocked :: ThreadId -> IO ()
awaitBlocked thread = do
  status <- threadStatus thread
  when (status == ThreadRunning) (yield >> awaitBlocked thread)

main :: IO ()
main = do
  gate <- newEmptyMVar
  flag <- newTVarIO False
  total <- newIORef 0
  keep (gate, flag, total)

  keep (Map.fromList [(i, Account i [i, i + 1]) | i <- [1 .. 40000 :: Int]])
  keep (foldr (noinline Map.insertWith combine ()) Map.empty [1 .. 30000])
  keep (foldl' (noinline applyLazily combine) (Lazy 0) [1 .. 20000])
  forM_ [1 .. 50000] (addLazily total)
  keep (listArray (1, 400000 :: Int) [1 :: Int ..])
  compact [1 .. 50000 :: Int] >>= keep
  keepMany 3000 bytes
  keepMany 20 (\_ -> mallocForeignPtrBytes 20000)
  keepMany 3 (bytes . (* 1500000))
  keepMany 3000 (small . (`mod` 40))
  -- What is above will be old, and what is below young.
  replicateM_ 2 performMajorGC
  keepMany 20000 (partly combine)
  keepMany 10000 newTVarIO
  keepMany 10000 newMVar
  keepMany 10000 (\i -> mkWeak gate i Nothing)
  keepMany 2000 (interrupted gate)
  replicateM_ 2000 (forkIO (readMVar gate) >>= awaitBlocked)
  replicateM_ 1000 (forkIO (atomically (readTVar flag >>= (`unless` retry))) >>= awaitBlocked)
  forkIO (void (descend (readMVar gate) 100000)) >>= awaitBlocked
  _ <- evaluate (foldr seq () table)

  performMajorGC
  putStrLn "ready" >> hFlush stdout
  input <- getContents
  print (length (drop (length input) table))
