# shellcheck shell=sh
# The Debian packages behind each kind of work, and their installation.

# packages_for GROUP
packages_for() {
    case $1 in
    build)
        echo gcc libc6-dev make autoconf automake pkgconf libncurses-dev libyaml-dev \
            libyajl-dev zlib1g-dev libxxhash-dev liblzma-dev libzstd-dev libcairo2-dev \
            liblz4-dev libdw-dev libiberty-dev libcmocka-dev
        ;;
    test)
        echo tmux jq libxml2-utils perl procps xz-utils zstd ncurses-term fonts-dejavu-core \
            heaptrack patch util-linux lz4 gdb
        ;;
    ghc) echo ghc ghc-prof ;;
    clang) echo clang ninja-build ;;
    llvm) echo llvm ;;
    fuzz) echo libclang-rt-dev llvm ;;
    tools) echo curl ocaml-nox ocaml-dune coq cargo ;;
    arm)
        echo mmdebstrap qemu-user-static qemu-system-arm gcc-aarch64-linux-gnu llvm-14 cpio strace
        ;;
    npm) echo npm ;;
    lint) echo git binutils clang-format clang-tidy shellcheck mandoc node-typescript ;;
    browser) echo chromium ;;
    bench) echo mawk nodejs libghc-ghc-events-dev time tmux heaptrack ;;
    deb) echo build-essential debhelper ;;
    esac
}

is_installed() {
    dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null | grep -qx installed
}

as_root() {
    if [ "$(id -u)" -eq 0 ]; then
        "$@"
    else
        sudo "$@"
    fi
}

# need GROUP...: installs what is missing. Where it cannot, it says what is needed and lets the
# work go on, since the same things may have been installed by other means.
need() {
    wanted=$(for group; do packages_for "$group"; done | tr '\n' ' ')
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        say "this needs your system's equivalents of these Debian packages: $wanted"
        return
    fi

    set --
    for package in $wanted; do
        is_installed "$package" || set -- "$@" "$package"
    done
    [ $# -gt 0 ] || return 0

    if [ "$(id -u)" -ne 0 ] && ! command -v sudo >/dev/null; then
        say "there is no sudo; as root, run: apt-get update && apt-get install $*"
        return
    fi
    say "installing $*"
    # One unreachable source fails the update, though the others may have all that is wanted.
    as_root apt-get update -qq >&2 || say "apt-get update failed; trying with the lists at hand"
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -qq -y --no-install-recommends -o Dpkg::Use-Pty=0 "$@" </dev/null >&2 ||
        die "could not install: $*"
}

# need_npm NAME PACKAGE@VERSION: installs it under build/tools/NAME, unless it is there.
need_npm() {
    [ ! -d "build/tools/$1/node_modules/${2%@*}" ] || return 0
    command -v npm >/dev/null || need npm
    npm install --silent --no-audit --prefix "build/tools/$1" "$2"
}

# unpack_servers PACKAGE...: puts their programs on PATH. Installing them would start the servers.
unpack_servers() {
    mkdir -p build/tools/servers
    (cd build/tools/servers && apt-get download -qq "$@" && for deb in *.deb; do
        dpkg-deb -x "$deb" . && rm "$deb"
    done)
    PATH=$PWD/build/tools/servers/usr/bin:$PATH
}
