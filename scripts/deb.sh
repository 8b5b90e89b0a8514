#!/bin/sh
# ./dev deb: packages the release tarball, so that nothing is written outside build/.
set -eu
. scripts/common.sh

need build deb
configure_in build
rm -rf build/deb build/heaptop-*.tar.gz
make_in build dist
mkdir build/deb
tar -xzf build/heaptop-*.tar.gz -C build/deb

# The tests are the job of ./dev test, which installs what they need.
(cd build/deb/heaptop-*/ && DEB_BUILD_OPTIONS="nocheck noautodbgsym" \
    dpkg-buildpackage --build=binary --no-sign) >&2
ls build/deb/heaptop_*.deb
