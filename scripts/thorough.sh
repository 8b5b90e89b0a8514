#!/bin/sh
# ./dev thorough [STAGE]...: the checks that are too slow for every change. Run it before a release.
set -eu
export CI="${CI:-true}"
. scripts/common.sh
. scripts/check.sh
. scripts/conda.sh
. scripts/arm.sh

stages="analyser distcheck clang minimal tools browser snapshots ghcs arm fuzz"
ghc_versions="8.10.7 9.2.8 9.6.7 9.8.4 9.10.2 $newest_ghc"

stage_analyser() {
    ./dev lint analyser
}

# The tarball must build, test, install and uninstall with nothing beside it. This is also the one
# run of every test on the binary as it ships, with link-time optimisation.
stage_distcheck() {
    need build test ghc clang
    unset HEAPTOP_SHARED
    configure_in build
    VERBOSE=1 make_in build distcheck DISTCHECK_CONFIGURE_FLAGS="--quiet --enable-werror"
}

# clang's warnings do not depend on optimisation, so this build has none.
stage_clang() {
    need build clang
    configure_in build/clang --enable-werror --disable-lto CC=clang CFLAGS=-O0
    make_in build/clang
    make_in build/clang bench-programs
}

# With only the required libraries, heaptop still builds, works, and says what it cannot do.
stage_minimal() {
    need build test ghc
    # The optional libraries are installed here, so their headers are hidden behind broken ones.
    hidden=$PWD/build/minimal/hidden
    mkdir -p "$hidden/elfutils" "$hidden/libiberty"
    for header in lzma.h zstd.h lz4frame.h cairo.h dwarf.h gelf.h libelf.h elfutils/libdw.h \
        elfutils/libdwelf.h elfutils/libdwfl.h libiberty/demangle.h; do
        echo '#error "this header is of an optional library"' >"$hidden/$header"
    done
    configure_in build/minimal --enable-werror --disable-lto CFLAGS=-O1 CPPFLAGS="-I$hidden" \
        --without-lzma --without-zstd --without-lz4 --without-cairo --without-elfutils \
        --without-libiberty \
        --without-cmocka
    circumstances="$circumstances minimal"
    check_in build/minimal tests/census.test tests/formats.test tests/outputs.test

    if readelf -d build/minimal/heaptop | grep -E 'lzma|zstd|lz4|cairo|libdw|libelf'; then
        die "an optional library is linked all the same"
    fi
    if build/minimal/heaptop samples/demo.hp -o build/minimal/demo.png 2>build/minimal/png.log; then
        die "a PNG was written without cairo"
    fi
    grep cairo build/minimal/png.log
}

# The real OCaml, Coq, Lean and Cargo, speedscope's importer, promtool and node_exporter.
stage_tools() {
    need build test clang tools
    ! command -v micromamba >/dev/null || use_lean
    unpack_servers prometheus prometheus-node-exporter
    need_npm speedscope speedscope@1
    export SPEEDSCOPE="$PWD/build/tools/speedscope/node_modules/speedscope"
    circumstances=${circumstances#quick}
    configure_strict
    check_in build/lint tests/compilers.test tests/builds.test tests/consumers.test tests/malloc.test \
        tests/metrics.test
}

stage_browser() {
    need build test browser
    need_npm playwright playwright-core@1
    export NODE_PATH="$PWD/build/tools/playwright/node_modules"
    configure_strict
    check_in build/lint tests/browser.test
}

# Snapshots of very large heaps, and of more ways to build a program, without the sanitizers.
stage_snapshots() {
    need build test ghc llvm
    configure_strict
    export THOROUGH=yes
    check_in build/lint tests/snapshot.test tests/toolchains.test tests/scale.test
}

# The tests that read a GHC program's memory, with each GHC of conda-forge.
stage_ghcs() {
    if ! command -v micromamba >/dev/null; then
        say "SKIPPED: other GHCs come from conda-forge, and there is no micromamba"
        return
    fi
    need build test clang
    configure_strict
    circumstances="$circumstances other-ghc"
    export THOROUGH=yes
    failed_versions=
    system_path=$PATH
    for version in $ghc_versions; do
        PATH=$system_path
        use_ghc "$version"
        ghc --version
        check_in build/lint tests/census.test tests/attach.test tests/snapshot.test \
            tests/toolchains.test tests/layout.test ||
            failed_versions="$failed_versions $version"
    done
    [ -z "$failed_versions" ] || die "tests failed with GHC$failed_versions"
}

# heaptop and real programs for aarch64, under an arm64 kernel in QEMU.
stage_arm() {
    need build test ghc arm
    build_arm_guest
    configure_strict
    export ARM_BUILD="$arm"
    check_in build/lint tests/arm.test
}

stage_fuzz() {
    ./dev fuzz 60
}

if [ "${1-}" = --stage ]; then
    "stage_$2"
    exit
fi
for stage; do
    case " $stages " in
    *" $stage "*) ;;
    *) die "usage: ./dev thorough [STAGE]...   (stages: $stages)" ;;
    esac
done
# shellcheck disable=SC2086 # a list of words
[ $# -gt 0 ] || set -- $stages
run_stages scripts/thorough.sh "$@"
