#!/bin/sh
# ./dev test [TEST]...
set -eu
. scripts/common.sh
. scripts/check.sh

# targets_for NAME: the tests that a name stands for, as Makefile.am lists them.
targets_for() {
    name=${1##*/}
    name=${name%.c}
    name=${name%.test}
    case $1 in
    unit | tests/unit | tests/unit/) set -- tests/unit/test_*.c ;;
    *.test) set -- "tests/$name.test" ;;
    *test_*) set -- "tests/unit/$name.c" ;;
    *) set -- "tests/unit/test_$name.c" "tests/$name.test" ;;
    esac
    for file; do
        [ ! -f "$file" ] || echo "${file%.c}"
    done | grep . || die "there is no test \"$name\" in tests/ or tests/unit/"
}

targets=
for name; do
    targets="$targets $(targets_for "$name")"
done

# GHC and clang are too large to install unasked; the tests that need them say that they skip.
need build test ${CI:+ghc clang}
pkg-config --exists cmocka || die "the unit tests need cmocka"
# CI insists on the optional libraries, since some checks are left out without them.
configure_sanitized build/test address,undefined -Og \
    ${CI:+--with-lzma --with-zstd --with-lz4 --with-cairo --with-elfutils --with-libiberty}
circumstances="$circumstances sanitized"
export UBSAN_OPTIONS=print_stacktrace=1
say "testing build/test/heaptop, under AddressSanitizer and UndefinedBehaviorSanitizer"
# shellcheck disable=SC2086 # a list of words
check_in build/test $targets
