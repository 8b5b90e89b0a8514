#!/bin/sh
# ./dev fuzz [SECONDS|brief [TARGET]...]
set -eu
. scripts/common.sh

length=${1-60}
[ $# -eq 0 ] || shift
case $length in
brief) ;;
'' | 0* | *[!0-9]*) die "usage: ./dev fuzz [SECONDS|brief [TARGET]...]" ;;
esac

need build clang fuzz
configure_sanitized build/fuzz address,undefined,fuzzer-no-link -O1 CC=clang
make_in build/fuzz fuzz-targets

binaries=$PWD/build/fuzz/bin
rm -rf "$binaries"
mkdir -p "$binaries"
for source in tests/fuzz/fuzz_*.c; do
    cp "build/fuzz/${source%.c}" "$binaries"
done

exec tests/fuzz/run "$binaries" "$length" "$@"
