# shellcheck shell=sh
# Builds for aarch64 on another machine, from Debian 12's arm64 packages, in build/arm.

arm=$PWD/build/arm
arm_root=$arm/root

# The packages are only unpacked, so their absolute links and GHC's paths are redirected here.
unpack_arm_packages() {
    [ ! -f "$arm/unpacked" ] || return 0
    say "unpacking Debian's arm64 packages"
    rm -rf "$arm_root"
    mkdir -p "$arm"
    packages=ghc,libncurses-dev,libyaml-dev,libyajl-dev,zlib1g-dev,libxxhash-dev,libdw-dev
    mmdebstrap --quiet --variant=extract --arch=arm64 \
        --include="$packages,busybox-static,linux-image-cloud-arm64" bookworm "$arm_root"
    find "$arm_root/usr/lib" -lname '/*' | while read -r link; do
        ln -sfn "$arm_root$(readlink "$link")" "$link"
    done
    sed -i "s| /usr/| $arm_root/usr/|g" "$arm_root"/var/lib/ghc/package.conf.d/*.conf
    on_arm "$arm_root/usr/lib/ghc/bin/ghc-pkg" recache --global \
        --global-package-db "$arm_root/usr/lib/ghc/package.conf.d"
    touch "$arm/unpacked"
}

# on_arm PROGRAM [ARGUMENT]...: what that starts in turn, such as the linker, is this machine's.
on_arm() {
    qemu-aarch64-static -L "$arm_root" \
        -E LD_LIBRARY_PATH="$(printf '%s:' "$arm_root"/usr/lib/ghc/*/)" "$@"
}

# arm_haskell BINARY PROGRAM [FLAG]...: leaves it in the guest.
arm_haskell() {
    binary=$1
    program=$2
    shift 2
    on_arm "$arm_root/usr/lib/ghc/bin/ghc" -B"$arm_root/usr/lib/ghc" -v0 -w \
        -pgmlo opt-14 -pgmlc llc-14 -optc--sysroot="$arm_root" -optl--sysroot="$arm_root" \
        -L"$arm_root/usr/lib/aarch64-linux-gnu" -outputdir "$arm/$program" -O -rtsopts "$@" \
        "tests/programs/$program.hs" -o "$arm/guest/work/$binary"
}

build_arm_heaptop() (
    export PKG_CONFIG_SYSROOT_DIR="$arm_root"
    export PKG_CONFIG_LIBDIR="$arm_root/usr/lib/aarch64-linux-gnu/pkgconfig"
    configure_in build/arm/heaptop --host=aarch64-linux-gnu --enable-werror --disable-lto \
        --with-elfutils CC="aarch64-linux-gnu-gcc --sysroot=$arm_root" CFLAGS=-O2 \
        LDFLAGS="-Wl,-rpath-link,$arm_root/lib/aarch64-linux-gnu:$arm_root/usr/lib/aarch64-linux-gnu"
    make_in build/arm/heaptop
    aarch64-linux-gnu-strip -o "$arm/guest/bin/heaptop" "$arm/heaptop/heaptop"
)

# Leaves a kernel and the files of a small system in build/arm, for tests/arm.test.
build_arm_guest() {
    unpack_arm_packages
    mkdir -p "$arm/guest/bin" "$arm/guest/lib" "$arm/guest/work" "$arm/guest/usr/lib/locale"
    cp -R /usr/lib/locale/C.utf8 "$arm/guest/usr/lib/locale"
    build_arm_heaptop
    arm_haskell plain Owned
    arm_haskell threaded Owned -threaded
    arm_haskell dumped Dumped
    cp "$arm_root"/boot/vmlinuz-* "$arm/kernel"
    cp "$arm_root/bin/busybox" "$arm/guest/bin"
    for binary in "$arm/guest/bin/heaptop" "$arm"/guest/work/*; do
        qemu-aarch64-static -L "$arm_root" -E LD_TRACE_LOADED_OBJECTS=1 "$binary"
    done | grep -o '/[^ ]*' | sort -u | while read -r library; do
        cp -L "$arm_root$library" "$arm/guest/lib"
    done
}
