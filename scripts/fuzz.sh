#!/bin/sh
# ./dev fuzz [SECONDS]
set -eu
. scripts/common.sh

seconds=${1-60}
case $seconds in
'' | 0* | *[!0-9]*) die "usage: ./dev fuzz [SECONDS]" ;;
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

if [ -f tests/fuzz/run ]; then
    HEAPTOP_SOURCE=$PWD exec tests/fuzz/run "$binaries" "$seconds"
fi
for target in "$binaries"/*; do
    corpus=build/fuzz/corpus/${target##*/}
    mkdir -p "$corpus"
    "$target" -max_total_time="$seconds" -max_len=16384 -artifact_prefix="$corpus-" \
        "$corpus" samples tests/cases
done
