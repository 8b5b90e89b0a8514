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

# use_ghc VERSION: puts that GHC first in PATH.
use_ghc() {
    conda_install "ghc-bootstrap=$1"
    prefix=$prefix/ghc-bootstrap
    # Some packages bring an old dynamic loader, which cannot load this system's C library.
    for loader in "$prefix"/lib/private/ld-*.so; do
        [ ! -e "$loader" ] || ln -sf /lib64/ld-linux-x86-64.so.2 "$loader"
    done
    # GHC is set up for conda's C compiler and system root. This makes it use the system's own.
    sed -i 's/"x86_64-conda-linux-gnu-/"/; s/[^ "]*x86_64-conda-linux-gnu[^ "]*//g' \
        "$("$prefix/bin/ghc" --print-libdir)/settings"
    "$prefix/bin/ghc-pkg" recache
    PATH=$prefix/bin:$PATH
}

# Puts Lean last in PATH, so that the C compiler that comes with it hides nothing.
use_lean() {
    conda_install lean4=4.33.0
    PATH=$PATH:$prefix/bin
}
