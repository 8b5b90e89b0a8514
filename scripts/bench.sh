#!/bin/sh
# ./dev bench [PART]...
set -eu
. scripts/common.sh

need build ghc bench browser
need_npm playwright playwright-core@1
export NODE_PATH="$PWD/build/tools/playwright/node_modules"
build_heaptop
make_in build bench-programs
export HEAPTOP="$PWD/build/heaptop" HEAPTOP_SOURCE="$PWD" BENCH_BIN="$PWD/build/bench"
exec bench/run "$@"
