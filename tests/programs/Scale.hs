{-# LANGUAGE BangPatterns, MagicHash, UnboxedTuples #-}
-- Scale SHAPE COUNT holds very many of one thing, and says the runtime's count of live bytes. After
-- a line, it takes as many more bytes as that says.
import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import Foreign hiding (void)
import GHC.Exts (mkWeakNoFinalizer#)
import GHC.IO (IO (..))
import GHC.IOArray
import GHC.IORef (IORef (..))
import GHC.STRef (STRef (..))
import GHC.Stats
import System.Environment
import System.IO
import System.Mem

data Cell = Cell !Int !Cell | End

cells :: Int -> Cell -> Cell
cells 0 !rest = rest
cells n !rest = cells (n - 1) (Cell n rest)

keep :: a -> IO ()
keep value = evaluate value >>= void . newStablePtr

report :: IO ()
report = do
  replicateM_ 2 performMajorGC
  getRTSStats >>= \stats -> putStrLn ("live " ++ show (gcdetails_live_bytes (gc stats)))
  requests <- lines <$> getContents
  forM_ (map read requests) $ \bytes -> do
    mallocBytes bytes >>= \block -> fillBytes block 1 bytes
    putStrLn ("took " ++ show bytes)

descend :: Int -> IO Int
descend 0 = 0 <$ report
descend depth = descend (depth - 1) >>= \n -> return $! n + depth

-- A weak pointer from the key to a cell and a new key, which is returned.
link :: IORef () -> Int -> IO (IORef ())
link (IORef (STRef key)) n = do
  next <- newIORef ()
  IO (\s -> case mkWeakNoFinalizer# key (Cell n End, next) s of (# s', _ #) -> (# s', next #))

main :: IO ()
main = do
  hSetBuffering stdout LineBuffering
  hSetBuffering stdin LineBuffering
  putStrLn "building" -- the handles now have their buffers
  [shape, count] <- getArgs
  let n = read count
  case shape of
    "cells" -> keep (cells n End)
    "threads" -> newEmptyMVar >>= \gate -> keep gate >> replicateM_ n (forkIO (readMVar gate)) >> yield
    "stack" -> descend n >>= print
    "weak" -> forM_ [1 .. n] $ \i -> newIORef () >>= \key -> keep key >> link key i
    "weak-chain" -> keep (cells 1000000 End) >> newIORef () >>= \key -> keep key >> foldM_ link key [1 .. n]
    _ -> newIOArray (1, n) End >>= keep
  report
