{-# LANGUAGE BangPatterns #-}
-- A small program to take cores of. With no argument it prints the runtime's own count of live
-- bytes, which needs +RTS -T, and waits for a line; then it grows, and does the same again.
module Main (main, waiter, crash, byFrame, byThunk, byFunction, forgotten) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import Foreign hiding (void)
import Foreign.C
import GHC.Stats
import System.Environment
import System.IO
import System.Mem

data Chain
  = End
  | Queued !Int !Chain
  | InThread !Int !Chain
  | ByFrame !Int !Chain
  | ByThunk !Int !Chain
  | ByFunction !Int !Chain
  | Forgotten !Int !Chain
  | InNewFrame !Int !Chain
  | InRegister !Int !Chain

data Service = Service {queue :: IORef Chain, later :: IO (), action :: Int -> IO ()}

foreign import ccall safe "read" readSafely :: CInt -> Ptr Word8 -> CSize -> IO CLong

{-# NOINLINE links #-}
links :: (Int -> Chain -> Chain) -> Int -> Chain -> Chain
links _ 0 !rest = rest
links link n !rest = links link (n - 1) (link n rest)

-- The length comes from a variable, or GHC would make a top-level value of the result.
{-# NOINLINE chainOf #-}
chainOf :: Int -> (Int -> Chain -> Chain) -> IO Chain
chainOf count link = newIORef count >>= readIORef >>= \n -> evaluate (links link n End)

{-# NOINLINE use #-}
use :: a -> IO ()
use value = newStablePtr value >>= freeStablePtr

-- Each of the first three is kept only by the code of one kind of object.
{-# NOINLINE byFrame #-}
{-# NOINLINE byThunk #-}
{-# NOINLINE byFunction #-}
{-# NOINLINE forgotten #-}
byFrame, byThunk, byFunction, forgotten :: Chain
byFrame = links ByFrame 1000 End
byThunk = links ByThunk 2000 End
byFunction = links ByFunction 3000 End
forgotten = links Forgotten 4000 End

{-# NOINLINE useWith #-}
useWith :: Chain -> Int -> Maybe (IO ())
useWith held n = if n == 0 then Just (use held) else Nothing

{-# NOINLINE newService #-}
newService :: Int -> IO Service
newService n = do
  mapM_ evaluate [byFrame, byThunk, byFunction, forgotten]
  first <- chainOf 40000 Queued >>= newIORef
  return (Service first (maybe (return ()) id (useWith byThunk n)) (\k -> use (byFunction, n + k)))

{-# NOINLINE waiter #-}
waiter :: MVar () -> IO ()
waiter gate = chainOf 500 InThread >>= \held -> readMVar gate >> use held

-- In the runtime without threads, a foreign call stops all the others where they are.
{-# NOINLINE collectAndSay #-}
collectAndSay :: String -> IO ()
collectAndSay stage = do
  replicateM_ 3 (yield >> performMajorGC)
  bytes <- gcdetails_live_bytes . gc <$> getRTSStats
  putStrLn (stage ++ " " ++ show bytes) >> hFlush stdout
  allocaBytes 1 $ \byte -> throwErrnoIfMinus1Retry_ "read" (readSafely 0 byte 1)

{-# NOINLINE serve #-}
serve :: Service -> MVar () -> IO ()
serve service gate = do
  collectAndSay "built"
  modifyIORef' (queue service) (links Queued 20000)
  collectAndSay "grown"
  use service >> use gate >> use byFrame

{-# NOINLINE crash #-}
crash :: Ptr Int -> Chain -> IO ()
crash address held = peek address >>= \n -> when (n > 0) (use held)

main :: IO ()
main = do
  arguments <- getArgs
  putStrLn "building" >> hFlush stdout -- the first line allocates buffers
  gate <- newEmptyMVar
  replicateM_ 3 (forkIO (waiter gate) >>= newStablePtr)
  service <- newService (length arguments)
  if arguments /= ["crash"]
    then serve service gate
    else do
      yield -- the runtime last sees the stack here
      framed <- chainOf 600 InNewFrame
      chainOf 700 InRegister >>= crash nullPtr
      use framed >> use service
