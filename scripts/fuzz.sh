#!/bin/sh
# ./dev fuzz [SECONDS [TARGET]...]
set -eu
. scripts/common.sh

seconds=${1-60}
[ $# -eq 0 ] || shift
case $seconds in
'' | 0* | *[!0-9]*) die "usage: ./dev fuzz [SECONDS [TARGET]...]" ;;
esac

need build clang
configure_sanitized build/fuzz address,undefined,fuzzer-no-link CC=clang
make_in build/fuzz fuzz-targets

binaries=$PWD/build/fuzz/bin
rm -rf "$binaries"
mkdir -p "$binaries"
for source in tests/fuzz/fuzz_*.c; do
    cp "build/fuzz/${source%.c}" "$binaries"
done

exec tests/fuzz/run "$binaries" "$seconds" "$@"
