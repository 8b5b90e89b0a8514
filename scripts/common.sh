# shellcheck shell=sh
# Shared by the commands of ./dev and by .ci/run, which all run at the top of the source tree.
# Progress goes to standard error, so that standard output holds only a command's result.

. scripts/packages.sh

JOBS=$(getconf _NPROCESSORS_ONLN 2>/dev/null || echo 2)

# The reference corpus is optional; the tests check it too when it is there.
if [ -z "${HEAPTOP_SHARED-}" ] && [ -d ../shared ]; then
    HEAPTOP_SHARED=$(cd ../shared && pwd)
    export HEAPTOP_SHARED
fi

# The tests' Haskell programs do not depend on how heaptop is built, so all builds share them.
export HEAPTOP_FIXTURES="$PWD/build/fixtures"

say() {
    printf 'dev: %s\n' "$*" >&2
}

die() {
    say "$@"
    exit 1
}

# configure_in DIR [CONFIGURE_ARGUMENT]...: DIR is relative to the top. It is configured afresh
# when the arguments change or an optional library comes or goes; make sees to the rest.
configure_in() {
    dir=$1
    shift
    if [ ! -f configure ] || [ ! -f Makefile.in ]; then
        say "generating configure"
        autoreconf --install >&2
    fi

    settings="$*; $(for module in liblzma libzstd liblz4 cairo libdw cmocka; do
        pkg-config --modversion "$module" 2>/dev/null || echo "no $module"
    done)"
    if [ -f "$dir/Makefile" ]; then
        [ "$settings" != "$(cat "$dir/settings" 2>/dev/null)" ] || return 0
        make_in "$dir" clean
    fi

    say "configuring in $dir/"
    mkdir -p "$dir"
    top=$(echo "$dir" | sed 's|[^/][^/]*|..|g')
    (cd "$dir" && "$top/configure" --quiet "$@") >&2
    printf '%s\n' "$settings" >"$dir/settings"
}

# Some of gcc's warnings come only from its optimiser.
configure_strict() {
    configure_in build/lint --enable-werror --disable-lto CFLAGS=-O2
}

# configure_sanitized DIR SANITIZERS OPTIMISATION [CONFIGURE_ARGUMENT]...
# The program has a fixed address, because a kernel that randomises widely may otherwise load it
# where older versions of AddressSanitizer keep their heap.
configure_sanitized() {
    dir=$1
    flags="$3 -g1 -fno-omit-frame-pointer -fsanitize=$2 -fno-sanitize-recover=all"
    shift 3
    configure_in "$dir" --disable-lto "$@" CFLAGS="$flags" LDFLAGS=-no-pie
}

# make_in DIR [GOAL] [MAKE_OPTION]...: one goal at most. Automake's goals start a make of their own,
# which would build the same objects at the same moment as this one does for a second goal.
make_in() {
    make -s -j "$JOBS" -C "$@" >&2
}

build_heaptop() {
    configure_in build
    make_in build
}

# run_stages SCRIPT STAGE...: runs `SCRIPT --stage STAGE` for each, and goes on after a failure.
# Each has a process of its own, because `set -e` has no effect in a function called before `||`.
run_stages() {
    script=$1
    shift
    failed_stages=
    for stage; do
        echo "==== $stage ===="
        started=$(date +%s)
        sh "$script" --stage "$stage" </dev/null || failed_stages="$failed_stages $stage"
        echo "$stage took $(($(date +%s) - started)) s"
    done
    [ -z "$failed_stages" ] || die "these stages failed:$failed_stages"
    say "every stage passed"
}
