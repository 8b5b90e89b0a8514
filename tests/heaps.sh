# shellcheck shell=sh disable=SC2154 # lib.sh sets the variables
# For tests that read the heap of a GHC program which they have started. Sourced after lib.sh or
# terminal.sh.
[ "$(uname -sm)" = "Linux x86_64" ] || skip "these tests are for Linux on x86-64; see arm.test"
[ "$(id -u)" -eq 0 ] || ! grep -qs '[1-9]' /proc/sys/kernel/yama/ptrace_scope ||
    skip "kernel.yama.ptrace_scope does not let one child read another"
need ghc jq

with_input() {
    exec "$@" <input >output
}

# start COMMAND...: as $program, with descriptor 3 as its input. It writes to the file `output`.
start() {
    rm -f input output
    mkfifo input
    spawn with_input "$@"
    program=$job
    exec 3>input
}

# all_are STATE PID: whether every thread of the process is in that state, as ps has it.
all_are() {
    [ "$(ps -L -o state= -p "$2" | sort -u)" = "$1" ]
}

# says REGEX: waits until the program has written such a line, and has come to rest.
says() {
    await grep -Eqs "$1" output
    await all_are S "$program"
}

# tell REGEX: gives the program a line, and waits for that answer.
tell() {
    echo >&3
    says "$1"
}

stop() {
    kill -KILL "$program"
    exec 3>&-
    reap "$program" 137 2>/dev/null
}

# snapshot [ARGUMENT]...: of the program, as JSON in $out.
snapshot() {
    summary -p "$program" --snapshot "$@"
}

# objects CONSTRUCTOR COUNT: in the last summary, which had --group name.
objects() {
    json "[band(\"main:Main.$1\") | .objects] | add // 0" "$2"
}

# agrees_with BYTES [PROFILED]: the last snapshot is whole, and within 0.1% of the runtime's count.
# That has all of a pinned block, and in a profiled program two more words for each object.
agrees_with() {
    ours=".snapshot | .live + .pinned_slack + ${2:-0} * 16 * .objects"
    echo "$topic: $(jq "$ours" "$out") bytes, against the runtime's $1"
    json "$ours | (. - $1 | fabs) <= $1 / 1000" true
    json .snapshot.unread 0
}

# The last word of the program's last line.
its_count() {
    awk 'END { print $NF }' output
}

# differences HP_FILE: each type of over 200 kB that differs by over 1% between the file's last
# census and the lines "TYPE<tab>BYTES" of the input. Runtimes differ in which pinned blocks they
# count, so ARR_WORDS may also differ by the line "pinned". Profiled ones may omit threads.
differences() {
    awk -F '\t' '
        NR == 1 { profiled = /profiled/ }
        NR == FNR && /^BEGIN_SAMPLE/ { split("", inside) }
        NR == FNR && NF == 2 { inside[$1] = $2; types[$1] }
        NR > FNR && $1 == "pinned" { pinned = $2; next }
        NR > FNR { outside[$1] += $2; types[$1] }
        END {
            for (type in types) {
                if (inside[type] <= 200000 && outside[type] <= 200000)
                    continue
                if (profiled && type ~ /^(TSO|STACK)$/ && inside[type] == 0)
                    continue
                compared++
                allowed = inside[type] / 100 + (type == "ARR_WORDS" ? pinned : 0)
                if ((outside[type] - inside[type]) ^ 2 > allowed ^ 2)
                    print type, "is", outside[type] + 0, "and not", inside[type] + 0
            }
            if (compared < 15)
                print "only", compared + 0, "types were compared"
        }' "$1" -
}

# Makes a control group without a limit, of either version, or skips the topic.
make_memory_group() {
    memory_group=/sys/fs/cgroup/memory/heaptop-test.$$
    limit_file=memory.limit_in_bytes usage_file=memory.usage_in_bytes kills_file=memory.oom_control
    if [ ! -f "${memory_group%/*}/$limit_file" ]; then
        memory_group=/sys/fs/cgroup/heaptop-test.$$
        limit_file=memory.max usage_file=memory.current kills_file=memory.events
    fi
    export memory_group
    trap 'code=$?; remove_memory_group; (exit "$code"); clean_up' EXIT
    { mkdir "$memory_group" 2>/dev/null && [ -f "$memory_group/$limit_file" ]; } ||
        skip_topic "no control group can be made"
}

remove_memory_group() {
    [ -d "$memory_group" ] || return 0
    xargs -r kill -KILL <"$memory_group/cgroup.procs"
    eventually rmdir "$memory_group" 2>/dev/null
}

# cap_memory MIB: leaves the group that much room.
cap_memory() {
    echo $(($(cat "$memory_group/$usage_file") + $1 * 1048576)) >"$memory_group/$limit_file"
}

kills_in_group() {
    sed -n 's/^oom_kill //p' "$memory_group/$kills_file"
}

# in_group COMMAND...: for spawn and start. A sanitized heaptop must not hoard what it has freed.
cat >"$scratch/bin/in_group" <<'END'
#!/bin/sh
export ASAN_OPTIONS="$ASAN_OPTIONS:quarantine_size_mb=1"
echo $$ >"$memory_group/cgroup.procs" && exec "$@"
END
chmod +x "$scratch/bin/in_group"
