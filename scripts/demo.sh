#!/bin/sh
# ./dev demo: plays a recording of a leaking service into a FIFO, as if it were running now.
set -eu
. scripts/common.sh

recording=samples/tickets.census.gz
sources=samples

# Prints the recording with its own pauses between snapshots.
pace() {
    exec awk -F '\t' '
        $1 == "snapshot" && $2 > now {
            fflush()
            milliseconds = ($2 - now) * 1000
            if (system(sprintf("sleep %d.%03d", milliseconds / 1000, milliseconds % 1000)) != 0)
                exit 1
            now = $2
        }
        { print }' "$1"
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

gzip -dc "$recording" >"$scratch/recording"
fifo=$scratch/tickets.census
mkfifo "$fifo"
if [ -t 1 ]; then
    pace "$scratch/recording" >"$fifo" &
else
    # The graph is printed once, at the end, so nobody would see the pace.
    cat "$scratch/recording" >"$fifo" &
fi
writer=$!
build/heaptop --source "$sources" "$@" "$fifo"
