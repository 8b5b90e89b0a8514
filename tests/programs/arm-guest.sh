#!/bin/busybox sh
# shellcheck shell=sh disable=SC3045 # busybox has ulimit -c
# The first process of the machine in arm.test. It prints its results on the console, and ends.
/bin/busybox --install -s /bin
mkdir -p /proc /dev /tmp /results
mount -t proc proc /proc
mount -t devtmpfs dev /dev
cd /work || exit 1
exec 2>/results/errors
uname -m >/results/machine

# start BINARY ARGUMENT...
start() {
    name=$1
    shift
    rm -f input
    mkfifo input
    "./$name" "$@" <input >"/results/$name.output" &
    program=$!
    exec 3>input
}

says() {
    until grep -qs "^$1" "/results/$name.output" &&
        ! grep -qs '^State:.R' "/proc/$program"/task/*/status; do
        sleep 0.2
    done
}

# summary NAME ARGUMENT...
summary() {
    result=$1
    shift
    heaptop -o "/results/$result.json" --group name "$@"
}

for binary in plain threaded; do
    start "$binary" +RTS -T -A64m -I0
    says built
    summary "$binary.built" -p "$program" --snapshot
    echo >&3
    says dropped
    echo >&3
    says collected
    summary "$binary.collected" -p "$program" --snapshot
    summary "$binary.paused" -p "$program" --snapshot --pause
    kill -KILL "$program"
    wait "$program" 2>/dev/null
done

mkfifo quiet
summary launched -c census --record launched.census \
    --load 'until grep -qs "	40000$" launched.census; do sleep 0.2; done' \
    -- ./dumped +RTS -T <>quiet >/dev/null 2>&1

ulimit -c unlimited
start dumped +RTS -T -I0 -A64k
says built
kill -ABRT "$program"
wait "$program" 2>/dev/null
mv core /results/dumped.core
summary dumped.core /results/dumped.core
(./dumped crash >/dev/null; :) 2>/dev/null
mv core /results/crashed.core

echo results
tar -czf - -C /results . | base64
echo end
stty sane # waits until all has been sent
poweroff -f
