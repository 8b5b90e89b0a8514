#!/bin/sh
# ./dev bench [PART]...
set -eu
. scripts/common.sh

need build ghc bench
build_heaptop
make_in build bench-programs
export HEAPTOP="$PWD/build/heaptop" HEAPTOP_SOURCE="$PWD" BENCH_BIN="$PWD/build/bench"
exec bench/run "$@"
