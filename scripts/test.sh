#!/bin/sh
# ./dev test [TEST]...
set -eu
. scripts/common.sh
. scripts/check.sh

# GHC is too large to install unasked; without it, the tests that need it say that they skip.
need build test ${CI:+ghc}
pkg-config --exists cmocka || die "the unit tests need cmocka"
build_heaptop
check_in build "$@"
