-- The program behind demo.hp: a model of a search engine that crawls, indexes,
-- ranks and then serves. Each stage holds real memory, in an amount that follows
-- a schedule, and requestLog never gives any back.
module Main (main) where

import Control.Exception (evaluate)
import Control.Monad (foldM, void, when, zipWithM)
import Data.Array.Unboxed (UArray, listArray)
import Data.List (foldl')
import Foreign.StablePtr (newStablePtr)
import System.CPUTime (getCPUTime)
import System.Mem (performGC)

type Block = UArray Int Int -- 16 KiB
type Seconds = Double

data Stage = Stage
  { allocate :: Int -> Block
  , mebibytes :: Seconds -> Double
  }

stages :: [Stage]
stages =
  [ Stage (\n -> {-# SCC dictionary #-} block n) $ \t -> 11 * rise 0 1.4 t
  , Stage (\n -> {-# SCC fetchPages #-} block n) $ \t -> 25 * hill 0.1 2.4 3.2 6.6 t * ripple 1.7 t
  , Stage (\n -> {-# SCC parseHtml #-} block n) $ \t -> 22 * hill 1.2 4.0 4.4 7.8 t
  , Stage (\n -> {-# SCC linkGraph #-} block n) $ \t -> 15 * hill 1.8 6.0 12.4 15.0 t
  , Stage (\n -> {-# SCC tokenize #-} block n) $ \t -> 17 * hill 4.8 7.8 8.6 11.0 t
  , Stage (\n -> {-# SCC postingLists #-} block n) $ \t -> 27 * hill 6.2 9.6 11.0 14.2 t
  , Stage (\n -> {-# SCC mergeSegments #-} block n) $ \t -> 24 * hill 7.8 10.2 10.6 13.2 t
  , Stage (\n -> {-# SCC pageRank #-} block n) $ \t -> 19 * hill 9.4 11.6 12.4 15.0 t
  , Stage (\n -> {-# SCC packedIndex #-} block n) $ \t -> 16 * rise 11.2 14.2 t
  , Stage (\n -> {-# SCC queryCache #-} block n) $ \t -> 15 * rise 13.4 15.8 t
  , Stage (\n -> {-# SCC scoreResults #-} block n) $ \t -> 20 * hill 14.2 16.6 17.2 21.0 t
  , Stage (\n -> {-# SCC renderSnippets #-} block n) $ \t -> 13 * hill 15.0 17.4 17.8 21.6 t
  , Stage (\n -> {-# SCC requestLog #-} block n) $ \t -> 0.75 * t
  ]

block :: Int -> Block
block n = listArray (0, 2039) [n ..]
{-# NOINLINE block #-}

-- From 0 to 1, smoothly, between two times.
rise :: Seconds -> Seconds -> Seconds -> Double
rise from to t = (1 - cos (pi * max 0 (min 1 ((t - from) / (to - from))))) / 2

-- Up between the first two times, and down between the last two.
hill :: Seconds -> Seconds -> Seconds -> Seconds -> Seconds -> Double
hill a b c d t = rise a b t - rise c d t

ripple :: Seconds -> Seconds -> Double
ripple period t = 1 + 0.05 * sin (2 * pi * t / period)

resize :: Seconds -> Stage -> [Block] -> IO [Block]
resize t stage held
  | wanted <= count = evaluate (drop (count - wanted) held)
  | otherwise = evaluate (allocate stage count) >>= \new -> resize t stage (new : held)
  where
    count = length held
    wanted = round (64 * mebibytes stage t)

-- Computes, almost without allocating, until the CPU clock reads this many picoseconds.
workUntil :: Integer -> IO ()
workUntil deadline = do
  now <- getCPUTime
  _ <- evaluate (foldl' (\h i -> h * 31 + i) (fromInteger now) [1 .. 200000 :: Int])
  when (now < deadline) (workUntil deadline)

-- One collection a step, so that -i0 takes one census a step. The stable pointer keeps
-- the stages alive for the census that the runtime takes at exit.
main :: IO ()
main = foldM step (map (const []) stages) [1 .. 320 :: Int] >>= void . newStablePtr
  where
    step held n = do
      start <- getCPUTime
      held' <- zipWithM (resize (fromIntegral n / 16)) stages held
      workUntil (start + 62500000000)
      performGC
      pure held'
