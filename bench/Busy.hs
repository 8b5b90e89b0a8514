-- Rewrites a map of 32 MB: no leak, much garbage, many major collections. Usage: busy N
import Control.Monad
import Data.IORef
import qualified Data.IntMap.Strict as I
import System.Environment

main :: IO ()
main = do
  [n] <- map read <$> getArgs
  table <- newIORef I.empty
  forM_ [1 .. n :: Int] $ \i ->
    modifyIORef' table (I.insert ((i * 7919) `mod` 400000) (fromIntegral i :: Double))
  readIORef table >>= print . I.size
