# shellcheck shell=sh
# Programs that Debian lacks, installed from conda-forge into build/tools/ by micromamba.

# conda_install PACKAGE=VERSION: sets $prefix to the directory that holds it.
conda_install() {
    prefix=$PWD/build/tools/$(echo "$1" | tr '=' -)
    [ ! -f "$prefix/installed" ] || return 0
    say "installing $1 from conda-forge"
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1" >&2
    touch "$prefix/installed"
}

# shellcheck disable=SC2034 # for the scripts that source this
newest_ghc=9.12.1

# install_ghc VERSION: sets $prefix to the directory that holds its bin/.
install_ghc() {
    case $1 in
    8.*) conda_install "ghc=$1" ;;
    *) conda_install "ghc-bootstrap=$1" && prefix=$prefix/ghc-bootstrap ;;
    esac
}

# use_ghc VERSION: puts that GHC first in PATH, and nothing else of its package.
use_ghc() {
    install_ghc "$1"
    # Some packages bring an old dynamic loader, which cannot load this system's C library.
    for loader in "$prefix"/lib/private/ld-*.so; do
        [ ! -e "$loader" ] || ln -sf /lib64/ld-linux-x86-64.so.2 "$loader"
    done
    # GHC is set up for conda's C compiler and system root. This makes it use the system's own.
    sed -i 's/"x86_64-[a-z]*-linux-gnu-/"/; s/[^ "]*x86_64-conda-linux-gnu[^ "]*//g' \
        "$("$prefix/bin/ghc" --print-libdir)/settings"
    "$prefix/bin/ghc-pkg" recache
    mkdir -p "$prefix/alone"
    printf '#!/bin/sh\nexec "%s" "$@"\n' "$prefix/bin/ghc" >"$prefix/alone/ghc"
    chmod +x "$prefix/alone/ghc"
    PATH=$prefix/alone:$PATH
}

# Puts Lean last in PATH, so that the C compiler that comes with it hides nothing.
use_lean() {
    conda_install lean4=4.33.0
    PATH=$PATH:$prefix/bin
}
