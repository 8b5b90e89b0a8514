#!/bin/sh
# ./dev build
set -eu
. scripts/common.sh

need build
build_heaptop
say "built build/heaptop"
