-- Serves simulated web requests from a page cache, and counts the bytes sent for
-- each section of the site. It has one space leak. Usage: hits [REQUESTS]
module Main (main) where

import Data.List (foldl')
import qualified Data.Map as Map
import System.Environment (getArgs)

data Server = Server
  { cache :: !(Map.Map Int String)
  , traffic :: !(Map.Map Int Int)
  }

pageOf :: Int -> Int
pageOf request = (request * request * 40503 `div` 65521) `mod` 8000

render :: Int -> String
render page = take 100 (cycle ("<p>page " ++ show page ++ "</p>"))

fetch :: Int -> Map.Map Int String -> (String, Map.Map Int String)
fetch page pages = case Map.lookup page pages of
  Just body -> (body, pages)
  Nothing -> let body = render page in (body, Map.insert page body pages)

checksum :: String -> Int
checksum = foldl' (\total c -> (total * 31 + fromEnum c) `mod` 65521) 0

countBytes :: Int -> Int -> Map.Map Int Int -> Map.Map Int Int
countBytes page bytes totals = Map.alter (Just . maybe bytes (+ bytes)) (page `mod` 16) totals

serve :: Server -> Int -> Server
serve server request = checksum body `seq` bytes `seq` Server pages counted
  where
    page = pageOf request
    (body, pages) = fetch page (cache server)
    bytes = length body
    counted = countBytes page bytes (traffic server)

main :: IO ()
main = do
  arguments <- getArgs
  let requests = case arguments of
        [count] -> read count
        _ -> 150000
      server = foldl' serve (Server Map.empty Map.empty) [1 .. requests]
  putStrLn (show (sum (traffic server)) ++ " bytes from " ++ show (Map.size (cache server)) ++ " pages")
