#!/bin/sh
# ./dev demo: plays the part of a running GHC program, writing a recorded profile into a FIFO.
set -eu
. scripts/common.sh

profile=samples/demo.hp
seconds=20

# Prints the profile with its recorded gaps between samples, scaled to last $seconds.
pace() {
    exec awk -v seconds="$seconds" '
        NR == FNR {
            if ($1 == "BEGIN_SAMPLE")
                end = $2
            next
        }
        $1 == "BEGIN_SAMPLE" && $2 > now {
            fflush()
            milliseconds = ($2 - now) / end * seconds * 1000
            if (system(sprintf("sleep %d.%03d", milliseconds / 1000, milliseconds % 1000)) != 0)
                exit 1
            now = $2
        }
        { print }' "$profile" "$profile"
}

clean_up() {
    [ -z "$writer" ] || kill "$writer" 2>/dev/null || true
    rm -rf "$scratch"
}

need build
build_heaptop

writer=
scratch=$(mktemp -d)
trap clean_up EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

fifo=$scratch/demo.hp
mkfifo "$fifo"
if [ -t 1 ]; then
    pace >"$fifo" &
else
    # The graph is printed once, at the end, so nobody would see the pace.
    cat "$profile" >"$fifo" &
fi
writer=$!
build/heaptop "$@" "$fifo"
