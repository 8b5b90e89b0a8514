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

    settings="$*; $(for module in liblzma libzstd cairo libdw cmocka; do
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

# Without LTO, since with it every edit pays for optimising the whole program again.
configure_for_tests() {
    configure_in build/test --disable-lto
}

# configure_sanitized DIR SANITIZERS [CONFIGURE_ARGUMENT]...
configure_sanitized() {
    dir=$1
    sanitizers=$2
    shift 2
    configure_in "$dir" --disable-lto "$@" \
        CFLAGS="-O1 -g -fno-omit-frame-pointer -fsanitize=$sanitizers -fno-sanitize-recover=all"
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
