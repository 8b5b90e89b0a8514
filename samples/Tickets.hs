-- A ticket service, with its customers built in. It has one leak: the order of
-- a customer whose payment fails stays in `pending` for ever.
import Control.Concurrent
import Control.Concurrent.STM
import Control.Monad
import qualified Data.IntMap.Strict as IntMap
import qualified Data.Map.Strict as Map
import Data.Text (Text)
import qualified Data.Text as Text

data Event = Event {title :: !Text, price :: !Int}
data Session = Session {customer :: !Text, visits :: !Int}
data Order = Order {buyer :: !Text, invoice :: !Text}

data Server = Server
  { events :: TVar (IntMap.IntMap Event)
  , sessions :: TVar (Map.Map Int Session)
  , pending :: TVar (Map.Map Int Order)
  , recent :: TVar (Map.Map Int Order)
  , counter :: TVar Int
  }

text :: Int -> String -> Int -> Text
text size prefix n = Text.copy (Text.justifyLeft size ' ' (Text.pack (prefix ++ show n)))

-- Keeps only the latest entries.
remember :: Int -> TVar (Map.Map Int a) -> Int -> a -> STM ()
remember most table key value = modifyTVar' table (Map.delete (key - most) . Map.insert key value)

handle :: Server -> IO ()
handle server = do
  n <- atomically (stateTVar (counter server) (\c -> c `seq` (c, c + 1)))
  known <- IntMap.member (n `mod` 5000) <$> readTVarIO (events server)
  let order = Order (text 16 "customer " n) (text 260 "invoice " n)
  when known . atomically $ do
    remember 2500 (sessions server) n (Session (text 180 "session " n) 1)
    modifyTVar' (pending server) (Map.insert n order)
  let isPaid = n `mod` 5 > 1
  when isPaid . atomically $ do
    modifyTVar' (pending server) (Map.delete n)
    remember 2500 (recent server) n order
  unless isPaid . atomically $ modifyTVar' (recent server) (Map.delete (n - 2500))
{-# NOINLINE handle #-}

serveCustomer :: Server -> IO ()
serveCustomer server = forever (handle server >> threadDelay 15000)
{-# NOINLINE serveCustomer #-}

report :: Server -> IO ()
report server = forever $ do
  threadDelay 5000000
  readTVarIO (counter server) >>= \n -> putStrLn (show n ++ " requests")
{-# NOINLINE report #-}

main :: IO ()
main = do
  let programme = IntMap.fromList [(n, Event (text 170 "event " n) n) | n <- [0 .. 4999]]
      none = newTVarIO Map.empty
  server <- Server <$> (newTVarIO $! programme) <*> none <*> none <*> none <*> newTVarIO 0
  replicateM_ 24 (forkIO (serveCustomer server))
  report server
