-- Leaks 4096 bytes through the FFI in each round, for as many rounds as its argument says.
import Control.Concurrent (threadDelay)
import Control.Monad (forM_)
import Foreign.Marshal.Alloc (mallocBytes)
import Foreign.Marshal.Utils (fillBytes)
import System.Environment (getArgs)

main :: IO ()
main = do
  [rounds] <- map read <$> getArgs
  forM_ [1 .. rounds :: Int] $ \_ -> do
    block <- mallocBytes 4096
    fillBytes block 1 4096
    threadDelay 1000
