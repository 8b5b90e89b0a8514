{-# LANGUAGE BangPatterns, CPP, MagicHash, UnboxedTuples #-}
-- Holds data in every way that there is. With no argument it goes through three stages, and waits
-- for a line after each: "built", "dropped" (with no collection), and "collected". The first and
-- the last come with the runtime's own count of live bytes, which needs +RTS -T.
module Main (main, inFrame, inBigFrame, crowd, kept, forgotten) where

import Control.Concurrent
import Control.Exception
import Control.Monad
import Data.IORef
import Foreign hiding (void)
import Foreign.C
import GHC.Compact (Compact, compact)
import GHC.Conc hiding (threadWaitRead)
import GHC.Exts hiding (build)
import GHC.ForeignPtr (mallocPlainForeignPtrAlignedBytes)
import GHC.IO (IO (..), unIO, unsafePerformIO)
import GHC.IORef (IORef (..))
import GHC.STRef (STRef (..))
import GHC.Stats
import System.Environment
import System.IO
import System.Mem
import System.Mem.Weak
import System.Posix.IO (createPipe)
import System.Posix.Signals

-- Each way of holding data has a constructor of its own. Those with "Was" are dropped.
data Chain
  = End
  | Ballast !Int !Chain
  | InVariable !Int !Chain
  | InSmallArray !Int !Chain
  | InLargeArray !Int !Chain
  | InPartialCall !Int !Chain
  | InPausedThunk !Int !Chain
  | InContinuation !Int !Chain
  | Selected !Int !Chain
  | InFrame !Int !Chain
  | InBigFrame !Int !Chain
  | InBlackHole !Int !Chain
  | InTransaction !Int !Chain
  | InInterruptedCall !Int !Chain
  | Stable !Int !Chain
  | WeakValue !Int !Chain
  | InFinalizer !Int !Chain
  | TopLevel !Int !Chain
  | WasInVariable !Int !Chain
  | WasInSlot !Int !Chain
  | WasUnselected !Int !Chain
  | WasStable !Int !Chain
  | WasWeakValue !Int !Chain
  | WasTopLevel !Int !Chain

data App = App
  { ballast :: IORef Chain,
    variable :: MVar Chain,
    small :: Small,
    large :: Large,
    partial :: Int -> Int,
    paused :: Int,
    selected :: Chain,
    region :: Compact [Int],
    pinned :: [ForeignPtr Word8],
    secret :: (String, ForeignPtr CChar),
    continuation :: IO (),
    aligned :: [ForeignPtr Word8],
    shrunk :: Bytes
  }

data Small = Small (SmallMutableArray# RealWorld Chain)
data Large = Large (MutableArray# RealWorld Chain)
data Bytes = Bytes (MutableByteArray# RealWorld)
data Lazy a = Lazy a

foreign import ccall safe "read" readSafely :: CInt -> Ptr Word8 -> CSize -> IO CLong

{-# NOINLINE links #-}
links :: (Int -> Chain -> Chain) -> Int -> Chain -> Chain
links _ 0 !rest = rest
links link n !rest = links link (n - 1) (link n rest)

-- It allocates nothing but the links.
{-# NOINLINE ballastOf #-}
ballastOf :: Int -> Chain -> Chain
ballastOf 0 !rest = rest
ballastOf n !rest = ballastOf (n - 1) (Ballast n rest)

-- The length comes from a variable, or GHC would make a top-level value of the result.
{-# NOINLINE chainOf #-}
chainOf :: Int -> (Int -> Chain -> Chain) -> IO Chain
chainOf count link = newIORef count >>= readIORef >>= \n -> evaluate (links link n End)

chain :: (Int -> Chain -> Chain) -> IO Chain
chain = chainOf 1000

{-# NOINLINE use #-}
use :: a -> IO ()
use value = newStablePtr value >>= freeStablePtr

{-# NOINLINE kept #-}
{-# NOINLINE forgotten #-}
kept, forgotten :: Chain
kept = links TopLevel 1000 End
forgotten = links WasTopLevel 1000 End

{-# NOINLINE inFrame #-}
inFrame :: MVar () -> IO ()
inFrame gate = chain InFrame >>= \held -> readMVar gate >> use held

{-# INLINE around #-}
around :: IO () -> IO ()
around inner = chainOf 10 InBigFrame >>= \held -> inner >> use held

{-# INLINE around10 #-}
around10 :: IO () -> IO ()
around10 inner = around (around (around (around (around (around (around (around (around (around inner)))))))))

-- Its frame has too many words for a small bitmap.
{-# NOINLINE inBigFrame #-}
inBigFrame :: MVar () -> IO ()
inBigFrame gate = around10 (around10 (around10 (around10 (around10 (around10 (around10 (readMVar gate)))))))

-- In the end its frame has the chain's address, but as a number.
{-# NOINLINE inSlot #-}
inSlot :: MVar () -> MVar () -> IO ()
inSlot dropped gate = do
  held <- chain WasInSlot
  readMVar dropped
  I# address <- IO (\s -> case anyToAddr# held s of (# s', a #) -> (# s', I# (addr2Int# a) #))
  readMVar gate
  use (I# address)

{-# NOINLINE crowd #-}
crowd :: MVar () -> Int -> IO ()
crowd gate number = readMVar gate >> use number

{-# NOINLINE measure #-}
measure :: Chain -> Int -> Int
measure End n = n
measure _ n = n + 1

{-# NOINLINE applyTo #-}
applyTo :: (Chain -> Int -> Int) -> Chain -> IO (Int -> Int)
applyTo function held = evaluate (function held)

{-# NOINLINE pairOf #-}
pairOf :: Chain -> Chain -> (Chain, Chain)
pairOf a b = unsafePerformIO (return (a, b))

{-# NOINLINE firstOf #-}
firstOf :: (Chain, Chain) -> IO (Lazy Chain)
firstOf pair = return (Lazy (case pair of (a, _) -> a))

-- A thunk that waits in the middle of its evaluation.
{-# NOINLINE waiting #-}
waiting :: MVar () -> (Int -> Chain -> Chain) -> IO (Lazy Int)
waiting gate link = return (Lazy (unsafePerformIO (chain link >>= \held -> readMVar gate >> use held >> return 1)))

-- It allocates, so it can be stopped on entry, with its arguments in a frame.
{-# NOINLINE spin #-}
spin :: IORef Int -> Int# -> Chain -> Int# -> IO ()
spin counter n held step = IO $ \s -> case writeIORef counter (I# n) of
  IO write -> case write s of (# s', _ #) -> unIO (again counter (n +# step) held step) s'

{-# NOINLINE again #-}
again :: IORef Int -> Int# -> Chain -> Int# -> IO ()
again counter n held step = if isTrue# (n <# 0#) then use held else spin counter n held step

captured :: IO (IO ())
#if __GLASGOW_HASKELL__ >= 906
captured = IO $ \s -> case newPromptTag# s of
  (# s', tag #) -> prompt# tag (unIO (body tag)) s'
  where
    body tag = do
      held <- chain InContinuation
      IO (control0# tag (\rest s -> (# s, use rest #)))
      use held
      return (return ())
#else
captured = return (return ())
#endif

settle :: ThreadId -> IO ThreadId
settle thread = do
  status <- threadStatus thread
  if status == ThreadRunning then yield >> settle thread else return thread

-- The stable pointer keeps the runtime from ending it as blocked for ever.
start :: IO () -> IO ThreadId
start action = forkIO action >>= \thread -> newStablePtr thread >> settle thread

startThreads :: MVar () -> IO ()
startThreads gate = do
  _ <- start (inFrame gate)
  _ <- start (inBigFrame gate)
  forM_ [1 .. 30] $ \number -> start (crowd gate number) >>= (`labelThread` ("client " ++ show number))
  Lazy thunk <- waiting gate InBlackHole
  _ <- start (void (evaluate thunk))
  performMinorGC
  replicateM_ 2 (start (void (evaluate thunk)))
  box <- newTVarIO End
  _ <- start (atomically (unsafeIOToSTM (chain InTransaction) >>= writeTVar box >> unsafeIOToSTM (readMVar gate)))
  flag <- newTVarIO False
  replicateM_ 3 (start (atomically (readTVar flag >>= (`unless` retry))))
  replicateM_ 4 (start (threadDelay 1000000000))
  replicateM_ 5 (createPipe >>= start . threadWaitRead . fst)
  deaf <- start (uninterruptibleMask_ (readMVar gate))
  replicateM_ 6 (start (killThread deaf))

-- Each link's value is the next one's key, and the last is made first.
weakChain :: IORef () -> IO ()
weakChain first = do
  keys <- replicateM 9 (newIORef ())
  forM_ (reverse (zip (first : keys) (keys ++ [first]))) $ \(key, next) -> do
    held <- chainOf 100 WeakValue
    weakOn key (next, held) (return ())

weakOn :: IORef () -> a -> IO () -> IO ()
weakOn (IORef (STRef raw)) value finalizer =
  IO (\s -> case mkWeak# raw value (unIO finalizer) s of (# s', _ #) -> (# s', () #))

build :: MVar () -> Chain -> IO App
build gate selection = do
  word <- maybe "" id <$> lookupEnv "SECRET"
  bytes <- newCString word >>= \text -> do
    copy <- mallocForeignPtrBytes (length word + 1)
    copy <$ withForeignPtr copy (\to -> copyBytes to text (length word))
  inSmall <- chain InSmallArray
  inLarge <- chain InLargeArray
  Lazy thunk <- waiting gate InPausedThunk
  start (void (evaluate thunk)) >>= killThread
  every <- replicateM 4000 (mallocForeignPtrBytes 400)
  few <- filterM (\(i, _) -> return (i `mod` 8 == 0)) (zip [0 :: Int ..] every) >>= mapM (evaluate . snd)
  App <$> (chainOf 500000 Ballast >>= newIORef)
    <*> (chain InVariable >>= newMVar)
    <*> IO (\s -> case newSmallArray# 5# inSmall s of (# s', a #) -> (# s', Small a #))
    <*> IO (\s -> case newArray# 200000# inLarge s of (# s', a #) -> (# s', Large a #))
    <*> (chain InPartialCall >>= applyTo measure)
    <*> pure thunk
    <*> pure selection
    <*> compact [1 .. 20000 + length word]
    <*> pure few
    <*> pure (word, bytes)
    <*> captured
    <*> mapM (mallocPlainForeignPtrAlignedBytes 50000) [16, 256, 4096]
    <*> IO (\s -> case newByteArray# 100000# s of (# s', a #) -> (# shrinkMutableByteArray# a 100# s', Bytes a #))
    >>= evaluate

-- In the runtime without threads, a foreign call stops all the others where they are.
say :: String -> IO ()
say line = do
  putStrLn line >> hFlush stdout
  allocaBytes 1 $ \byte -> throwErrnoIfMinus1Retry_ "read" (readSafely 0 byte 1)

collectAndSay :: String -> IO ()
collectAndSay stage = do
  replicateM_ 3 (yield >> performMajorGC)
  bytes <- gcdetails_live_bytes . gc <$> getRTSStats
  say (stage ++ " " ++ show bytes)

{-# NOINLINE useKept #-}
{-# NOINLINE useForgotten #-}
useKept, useForgotten :: IO ()
useKept = evaluate kept >>= use
useForgotten = evaluate forgotten >>= use

stages :: IO () -> IO ()
stages afterBuilding = do
  putStrLn "building" >> hFlush stdout -- the first line allocates buffers
  [gate, dropped] <- replicateM 2 newEmptyMVar
  startThreads gate
  slot <- start (inSlot dropped gate)
  pair <- (pairOf <$> chain Selected <*> chain WasUnselected) >>= newIORef
  Lazy selection <- readIORef pair >>= firstOf
  app <- build gate selection
  old <- chainOf 100000 WasInVariable >>= newIORef
  _ <- chain Stable >>= newStablePtr
  stable <- chain WasStable >>= newStablePtr
  [key, oldKey] <- replicateM 2 (newIORef ())
  weakChain key
  chain InFinalizer >>= weakOn key () . use
  chain WasWeakValue >>= \held -> weakOn oldKey (oldKey, held) (return ())
  useKept
  useForgotten
  afterBuilding

  useForgotten
  use oldKey
  freeStablePtr stable
  writeIORef old End
  _ <- readIORef pair >>= evaluate
  putMVar dropped ()
  _ <- yield >> settle slot
  say "dropped"

  collectAndSay "collected"
  use app >> use old >> use key >> useKept >> use gate

-- At first, and after each line, the chain grows by that much. SIGUSR1 is answered too.
grow :: Int -> IO ()
grow count = do
  _ <- installHandler sigUSR1 (Catch (putStrLn "signal" >> hFlush stdout)) Nothing
  app <- newEmptyMVar >>= (`build` End)
  forM_ [1 :: Int ..] $ \number -> do
    modifyIORef' (ballast app) (ballastOf count)
    putStrLn ("grown " ++ show number) >> hFlush stdout
    getLine >> use app

main :: IO ()
main = getArgs >>= \arguments -> case arguments of
  ["grow", count] -> grow (read count)
  ["young", count] -> do
    held <- evaluate (ballastOf (read count) End)
    getRTSStats >>= \stats -> say ("collections " ++ show (gcs stats))
    use held
  ["preempted"] -> do
    counter <- newIORef 0
    _ <- forkIO (chain InInterruptedCall >>= \held -> spin counter 1# held 1#)
    let await = yield >> readIORef counter >>= \n -> when (n == 0) await
    await >> say "preempted"
  ["minor", count] -> stages (replicateM_ (read count) performMinorGC >> say "built")
  _ -> stages (collectAndSay "built")
