{-# LANGUAGE BangPatterns #-}
-- Small programs, leaking and healthy, on the background of a server that handles requests.
-- Usage: Workloads NAME leak|fixed EFFORT
module Main (main) where

import Control.Concurrent
import Control.DeepSeq
import Control.Exception (evaluate)
import Control.Monad
import qualified Control.Monad.Trans.State.Strict as State
import Control.Monad.IO.Class
import Data.Array.IO
import Data.Bits
import qualified Data.ByteString.Char8 as B
import Data.IORef
import qualified Data.IntMap.Strict as IM
import qualified Data.IntSet as IS
import Data.List (foldl')
import qualified Data.Map.Strict as M
import qualified Data.Sequence as Q
import qualified Data.Text as T
import Foreign.StablePtr
import System.Environment

-- Handles the request of that number, and gives a random number.
type Handler = Int -> IO Int

requests :: Int
requests = 40000

mix :: Int -> Int
mix n = fromIntegral ((b `xor` (b `shiftR` 32)) `shiftR` 2)
  where a = (fromIntegral n + 7) * 0xd6e8feb86659fd93 :: Word
        b = (a `xor` (a `shiftR` 32)) * 0xd6e8feb86659fd93

work :: Int -> Int -> Int
work effort i = foldl' (\h c -> spin effort (h + fromEnum c)) i (concatMap (show . mix) [i .. i + 3])
  where spin :: Int -> Int -> Int
        spin 0 !h = h
        spin k !h = spin (k - 1) (h * 31 `xor` (h `unsafeShiftR` 7))

-- Routes that never change, connections that come and go, and a log that is flushed when full.
server :: Int -> Int -> IO Handler
server effort size = do
  routes <- evaluate (force (IM.fromList [(k, show (mix k)) | k <- [0 .. size]]))
  connections <- newIORef IM.empty
  pending <- newIORef (0 :: Int, [])
  return $ \i -> do
    let !r = mix (work effort i + length (routes IM.! (i `mod` size)))
        slot = mix r `mod` size
    modifyIORef' connections $
      if r `mod` 3 == 0 then IM.delete slot else IM.insert slot (T.pack (replicate (r `mod` 90) 'c'))
    let !entry = force (show (r `mod` 1000))
    modifyIORef' pending $ \(!n, entries) -> if n > 2 * size then (0, []) else (n + 1, entry : entries)
    return r

each :: Handler -> (Int -> Int -> IO ()) -> IO ()
each handler act = forM_ [1 .. requests] $ \i -> handler i >>= act i

data Event = Event !Int !B.ByteString
data Stats = Stats { count :: Int, largest :: Int }
data Node = Node !Int !(Maybe Node)

event :: Int -> Event
event r = Event r (B.pack (show r))

bump :: Bool -> Int -> IORef Int -> IO ()
bump leak r ref = if leak then modifyIORef ref (+ r) else modifyIORef' ref (+ r)

observe :: Bool -> Int -> Stats -> Stats
observe leak r (Stats n m) | leak = Stats (n + 1) (max m r)
                           | otherwise = let { !n' = n + 1; !m' = max m r } in Stats n' m'
{-# NOINLINE observe #-}

remember :: Int -> Int -> Q.Seq Event -> Q.Seq Event
remember limit r history = let !e = event r in Q.take limit (e Q.<| history)

wrap :: Int -> (Int -> Int) -> Int -> Int
wrap r f = \x -> f x + r
{-# NOINLINE wrap #-}

keep :: Int -> Int -> IM.IntMap String -> IM.IntMap String
keep k r = IM.insert k (force (show (r `mod` 100000)))

descend :: Handler -> Int -> IO Int
descend handler i | i > requests = return 0
                  | otherwise = do { r <- handler i; s <- descend handler (i + 1); return $! s `xor` r }

run :: String -> Bool -> (Int -> IO Handler) -> IO ()
run name leak start = case name of
  "counter" -> do  -- modifyIORef without the prime
    h <- start 1500; ref <- newIORef 0
    each h $ \_ r -> bump leak r ref
    readIORef ref >>= print
  "undo" -> table 600 Q.empty Q.length $ \_ r -> remember (if leak then maxBound else 3000) r
  "errors" ->  -- one request in fifty fails, and its entry stays
    table 2500 IM.empty IM.size $ \i r m ->
      (if leak && mix (i - 20) `mod` 50 == 0 then id else IM.delete (i - 20)) (keep i r m)
  "outage" ->  -- the consumer stops at 55%
    table 900 Q.empty Q.length $ \i r -> remember (if leak && i > 22000 then maxBound else 200) r
  "vocabulary" ->  -- unbounded, growing as the square root
    table 400 IM.empty IM.size $ \i r ->
      keep (if leak then floor (40 * sqrt (fromIntegral i :: Double)) else r `mod` 900) r
  "recursion" -> do  -- a loop that is not a tail call
    h <- start 300
    if leak then descend h 1 >>= print else each h (\_ _ -> return ())
  "memo" ->  -- a cache that fills exponentially
    table 500 IM.empty IM.size $ \_ r -> keep (r `mod` 7000) r
  "expiry" ->  -- entries live for 35% of the run
    table 800 IM.empty IM.size $ \i r -> IM.delete (i - 14000) . keep i r
  "tide" ->  -- sessions follow a daily load, three times
    table 700 Q.empty Q.length $ \i r ->
      remember (3000 - round (2400 * cos (fromIntegral i / 2150 :: Double))) r
  "report" -> do  -- keeps all rows until 80%, then goes on without them
    h <- start 500; ref <- newIORef []
    each h $ \i r -> if i == 32000 then readIORef ref >>= print . length >> writeIORef ref []
      else when (leak && i < 32000) (let !e = event r in modifyIORef' ref (e :))
  "record" -> do  -- lazy fields under a strict State
    h <- start 2000
    s <- State.execStateT (forM_ [1 .. requests] $ \i -> liftIO (h i) >>= State.modify' . observe leak) (Stats 0 0)
    print (count s, largest s)
  "closures" ->  -- each reload wraps the handler before it
    table 700 id ($ 1) $ \i r f -> if i `mod` 3 /= 0 then f else wrap r $! if leak then f else id
  "stable" -> do  -- stable pointers that are never freed
    h <- start 1200
    each h $ \i r -> when (i `mod` 4 == 0) $ do
      p <- newStablePtr $! event r
      unless leak (freeStablePtr p)
  "reload" ->  -- seven reloads keep the old configuration
    table 1000 [] length $ \i r old ->
      if i `mod` 5500 /= 1 then old
      else let !new = foldl' (\m k -> keep k (r + k) m) IM.empty [1 .. 1200] in if leak then new : old else [new]
  "channel" -> do  -- a duplicate of a channel that nobody reads
    h <- start 1800; chan <- newChan; other <- dupChan chan
    each h $ \i r -> when (even i) $ do
      writeChan chan $! r
      _ <- readChan chan
      unless leak (void (readChan other))
    writeChan chan 0 >> readChan other >>= print
  "versions" ->  -- each version points to the one before, and they come ever faster
    table 500 (Node 0 Nothing) depth $ \i r old ->
      if r `mod` requests > i then old else Node r (if leak then Just old else Nothing)
  "compaction" ->  -- a log is compacted twelve times, and tombstones stay
    table 400 (IS.empty, []) (IS.size . fst) $ \i r (!dead, entries) ->
      if i `mod` 3200 /= 0 then let !e = event r in (dead, e : entries)
      else let !more = if leak then IS.fromList [k | Event k _ <- take 900 entries] <> dead else dead in (more, [])
  "slots" -> do  -- lazy updates of an array's elements
    h <- start 3000; slots <- newArray (0, 255) 0 :: IO (IOArray Int Int)
    each h $ \_ r -> do
      v <- readArray slots (r `mod` 256)
      if leak then writeArray slots (r `mod` 256) (v + r) else writeArray slots (r `mod` 256) $! v + r
    getElems slots >>= print . sum
  "ring" ->  -- a ring of recent events, full at 65%
    table 600 Q.empty Q.length $ \_ r -> remember 26000 r
  "backlog" ->  -- a queue whose length wanders
    table 900 Q.empty Q.length $ \_ r q ->
      if r `mod` 200 == 0 then Q.drop (r `div` 200 `mod` 440) q else let !e = event r in q Q.|> e
  "plugins" ->  -- two parts are loaded when first used
    table 1100 IM.empty IM.size $ \i r m ->
      if i `elem` [6000, 25000] then foldl' (\a k -> keep (i + k) r a) m [1 .. 4000] else m
  "audit" ->  -- every tenth request is logged to a list that nobody empties
    table 900 [] length $ \i r rows ->
      if i `mod` 10 /= 0 then rows else let !e = event r in if leak then e : rows else [e]
  "names" ->  -- a set of every name seen, where the recent ones would do
    table 1600 M.empty M.size $ \i r -> M.insert (T.pack (show (if leak then i `div` 2 else r `mod` 500))) ()
  "retries" ->  -- bursts of failures, whose payloads stay
    table 1200 IM.empty IM.size $ \i r ->
      if mix (i `div` 1500) `mod` 3 == 0 then keep (if leak then i else r `mod` 200) r else id
  "totals" ->  -- a lazy sum in a pair
    table 2500 (0, 0) (uncurry (+)) $ \_ r (a, b) ->
      if leak then (a + r, b + 1) else let { !a' = a + r; !b' = b + 1 } in (a', b')
  "warm" ->  -- a table that is loaded over the first 45%
    table 1400 IM.empty IM.size $ \i r -> if i < 18000 then keep i r else id
  "popular" ->  -- a table of names whose popularity falls as 1/rank^2
    table 300 M.empty M.size $ \_ r ->
      M.insertWith (+) (T.pack (show (min 600 (20000000 `div` (1 + r `mod` 1000000))))) (1 :: Int)
  "index" -> do  -- a batch job that builds an index up to 70%, then writes it out slowly
    h <- start 400; ref <- newIORef IM.empty
    each h $ \i r -> modifyIORef' ref $
      if not leak then IM.delete (i - 50) . keep i r
      else if i < 28000 then keep i r else IM.deleteMin . IM.deleteMin
  _ -> fail "no such workload"
  where
    table :: Int -> a -> (a -> Int) -> (Int -> Int -> a -> a) -> IO ()
    table size first measure step = do
      h <- start size; ref <- newIORef first
      each h $ \i r -> modifyIORef' ref (step i r)
      readIORef ref >>= print . measure
    depth = go 0 where go !n (Node _ before) = maybe n (go (n + 1)) before

main :: IO ()
main = do
  [name, mode, effort] <- getArgs
  run name (mode == "leak") (server (read effort))
