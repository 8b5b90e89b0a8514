-- The runtime's side of the snapshot benchmark. It needs +RTS -T.
module Measure (measure) where

import GHC.Stats
import System.IO (hFlush, stdout)
import System.Mem (performMajorGC)

-- Prints the live bytes after a major collection, and its processor time in nanoseconds.
measure :: IO ()
measure = do
  performMajorGC
  details <- gc <$> getRTSStats
  putStrLn (show (gcdetails_live_bytes details) ++ " " ++ show (gcdetails_cpu_ns details))
  hFlush stdout
