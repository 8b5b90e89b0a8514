# shellcheck shell=sh
# Sourced by every tests/*.test. A test runs in a scratch directory, names each part with
# `topic`, and goes on after a failed assertion; it exits 1 at the end if any failed.
#
# HEAPTOP is the binary, HEAPTOP_SOURCE the source tree, HEAPTOP_SHARED (optional) the directory
# that holds the large corpus. KEEP_SCRATCH=1 keeps the scratch directory.
set -u
: "${HEAPTOP:?must name the binary}" "${HEAPTOP_SOURCE:?must name the source tree}"

# shellcheck disable=SC2034 # for the tests
{
    cases=$HEAPTOP_SOURCE/tests/cases
    programs=$HEAPTOP_SOURCE/tests/programs
    samples=$HEAPTOP_SOURCE/samples
    corpus=${HEAPTOP_SHARED:-/nonexistent}/corpus
    esc=$(printf '\033')
}
patience=${PATIENCE:-60} # seconds; only a failing test waits this long
topic=setup
checks=0
failures=0
jobs_started=
status=0

# Under /tmp whatever TMPDIR says, since a socket's path must be short.
scratch=$(mktemp -d /tmp/heaptop-test.XXXXXX) || exit 1
mkdir "$scratch/work" "$scratch/config" "$scratch/bin" "$scratch/tmp"
ln -s "$HEAPTOP" "$scratch/bin/heaptop"
cd "$scratch/work" || exit 1
out=$scratch/stdout
err=$scratch/stderr
ghc_log=$scratch/ghc.log

export LC_ALL=C.UTF-8 XDG_CONFIG_HOME="$scratch/config" TMPDIR="$scratch/tmp"
export PATH="$scratch/bin:$PATH"
unset NO_COLOR COLUMNS LINES COLORFGBG COLORTERM GHCRTS TMUX ENV
# In files, so that a report from a helper process or from inside a terminal is seen too.
export ASAN_OPTIONS="${ASAN_OPTIONS:+$ASAN_OPTIONS:}log_path=$scratch/sanitizer"
export UBSAN_OPTIONS="${UBSAN_OPTIONS:+$UBSAN_OPTIONS:}log_path=$scratch/sanitizer"
# Fontconfig, which cairo loads, keeps its configuration until the process ends.
echo leak:libfontconfig >"$scratch/known-leaks"
export LSAN_OPTIONS="suppressions=$scratch/known-leaks:print_suppressions=0:${LSAN_OPTIONS:-}"

clean_up() {
    code=$?
    trap - EXIT
    [ ! -S "$scratch/tmux" ] || tmux -S "$scratch/tmux" kill-server 2>/dev/null
    for started in $jobs_started; do
        kill -KILL "$started" 2>/dev/null
    done
    topic "all topics"
    for report in "$scratch"/sanitizer.*; do
        [ ! -f "$report" ] || fail "a sanitizer reported a fault" "$report"
    done
    cd /
    if [ -n "${KEEP_SCRATCH:-}" ]; then echo "kept $scratch"; else rm -rf "$scratch"; fi
    echo "$checks checks, $failures failed"
    [ "$failures" -eq 0 ] || exit 1
    [ "$code" -eq 0 ] || [ "$code" -eq 77 ] || exit 1
    exit "$code"
}
trap clean_up EXIT
trap 'exit 1' HUP INT TERM

topic() {
    topic=$1
}

# fail MESSAGE [FILE]...: the files are shown as evidence.
fail() {
    failures=$((failures + 1))
    printf 'FAIL: %s: %s\n' "$topic" "$1"
    shift
    for evidence; do
        head -n 40 "$evidence" | head -c 20000 | tr -d '\000\033' | sed 's/^/    | /'
    done
    return 1
}

# Whatever is left out prints a line that starts with "SKIP:". In CI, such a line is a failure
# unless tests/expected-skips lists it.

# skip REASON: ends the test.
skip() {
    echo "SKIP: $1"
    exit 77
}

# skip_topic REASON: is always false, as in `if CONDITION || skip_topic REASON; then`.
skip_topic() {
    echo "SKIP: $topic: $1"
    return 1
}

# have TOOL: for a topic that needs the tool.
have() {
    command -v "$1" >/dev/null || skip_topic "no $1"
}

# have_shared: for a topic that reads files of HEAPTOP_SHARED.
have_shared() {
    [ -d "$corpus" ] || skip_topic "HEAPTOP_SHARED does not name the corpus"
}

# Whether heaptop may read a process that it did not start.
may_attach() {
    [ "$(id -u)" -eq 0 ] || [ "$(cat /proc/sys/kernel/yama/ptrace_scope 2>/dev/null)" = 0 ] ||
        [ ! -e /proc/sys/kernel/yama ]
}

need() {
    for tool; do
        have "$tool" || exit 77
    done
}

# run STATUS ARGUMENT...: runs heaptop, with its output in $out and $err.
run() {
    wanted_status=$1
    shift
    last_command="heaptop $*"
    timeout -k 5 $((patience * 3)) "$HEAPTOP" "$@" >"$out" 2>"$err"
    status=$?
    checks=$((checks + 1))
    [ "$status" -eq "$wanted_status" ] ||
        fail "$last_command: status $status, expected $wanted_status" "$err"
}
last_command=

# piped PRODUCER STATUS ARGUMENT...: `run` at the end of a pipe, without losing the counts to a
# subshell. PRODUCER is shell code.
piped() {
    rm -f "$scratch/pipe"
    mkfifo "$scratch/pipe"
    eval "$1" >"$scratch/pipe" &
    producer=$!
    shift
    run "$@" <"$scratch/pipe"
    wait "$producer"
}

assert() {
    checks=$((checks + 1))
    "$@" || fail "not true: $*"
}

refute() {
    checks=$((checks + 1))
    ! "$@" || fail "should be false: $*"
}

# equal ACTUAL EXPECTED
equal() {
    checks=$((checks + 1))
    [ "$1" = "$2" ] || fail "$last_command: got '$1', expected '$2'"
}

# has FILE REGEX and lacks FILE REGEX
has() {
    checks=$((checks + 1))
    grep -Eq -e "$2" "$1" || fail "$last_command: nothing matches /$2/ in ${1##*/}" "$1"
}

lacks() {
    checks=$((checks + 1))
    { [ -f "$1" ] && ! grep -Eq -e "$2" "$1"; } ||
        fail "$last_command: /$2/ should not be in ${1##*/}" "$1"
}

same_file() {
    checks=$((checks + 1))
    diff -a "$1" "$2" >"$scratch/diff" 2>&1 ||
        fail "$last_command: ${1##*/} and ${2##*/} differ" "$scratch/diff"
}

# json FILTER EXPECTED: the filter's compact result on the last output.
json() {
    checks=$((checks + 1))
    result=$(jq -c "def band(\$n): .bands[] | select(.name == \$n);
                    def frame(\$n): .frames[] | select(.name == \$n) | [.self, .total];
                    $1" "$out" 2>&1)
    [ "$result" = "$2" ] || fail "$last_command: $1 is $result, expected $2"
}

# summary ARGUMENT...: a successful --to json.
summary() {
    run 0 --to json "$@"
}

# The total of every sample in the last --to csv output, on one line.
csv_totals() {
    awk -F, 'NR > 1 { key = $1 " " $2; if (!(key in sum)) order[n++] = key; sum[key] += $NF }
             END { for (i = 0; i < n; i++) printf "%s%.0f", i ? " " : "", sum[order[i]] }' "$out"
}

# eventually COMMAND...: true as soon as the command is.
eventually() {
    deadline=$(($(date +%s) + patience))
    until "$@"; do
        if [ "$(date +%s)" -ge "$deadline" ]; then
            patience=$((patience > 10 ? 10 : patience)) # one fault must not cost many minutes
            return 1
        fi
        sleep 0.05
    done
}

await() {
    checks=$((checks + 1))
    eventually "$@" || fail "never became true: $*"
}

# spawn COMMAND...: in the background, as $job, and ended with the test at the latest.
spawn() {
    "$@" &
    job=$!
    jobs_started="$jobs_started $job"
}

# A zombie counts: in a container, nothing may be there to collect an orphan.
is_gone() {
    ! ps -o stat= -p "$1" | grep -qv Z
}

# reap PID STATUS: waits for a spawned job.
reap() {
    await is_gone "$1" || kill -KILL "$1"
    wait "$1"
    equal "status $?" "status $2"
    jobs_started=$(echo "$jobs_started " | sed "s/ $1 / /")
}

hp_header() {
    printf 'JOB "%s"\nDATE "Mon Jan  1 00:00 2024"\n' "$1"
    printf 'SAMPLE_UNIT "seconds"\nVALUE_UNIT "bytes"\n'
}

# hp_sample TIME [BAND BYTES]...
hp_sample() {
    sample_time=$1
    shift
    echo "BEGIN_SAMPLE $sample_time"
    [ $# -eq 0 ] || printf '%s\t%s\n' "$@"
    echo "END_SAMPLE $sample_time"
}

# hp_samples FIRST LAST: one a second. `steady` is 40000 bytes, `cache` 20000, `leaky` 100 a second.
hp_samples() {
    awk -v first="$1" -v last="$2" 'BEGIN {
        for (t = first; t <= last; t++) {
            printf "BEGIN_SAMPLE %d.0\n(1)steady/main\t40000\n(2)cache/main\t20000\n", t
            printf "(3)leaky/main\t%d\nEND_SAMPLE %d.0\n", 100 * t, t
        } }'
}

# hp_profile TITLE SAMPLES
hp_profile() {
    hp_header "$1"
    hp_samples 1 "$2"
}

# haskell BINARY PROGRAM [FLAG]...: leaves a copy of programs/PROGRAM.hs, compiled with those flags.
# Each binary is built once for all tests, in HEAPTOP_FIXTURES. GHC's messages are in $ghc_log.
haskell() (
    binary=$PWD/$1
    program=$2
    shift 2
    # Builds that differ only in how they are linked share their objects.
    key=$({
        ghc --print-libdir && cat "$programs/$program.hs"
        printf '%s\n' "$@" | grep -Ev '^-(rtsopts|with-rtsopts|threaded|eventlog)'
    } | cksum)
    directory=${HEAPTOP_FIXTURES:-$scratch/fixtures}/$program-${key% *}
    built=$(echo "$*" | cksum | tr ' ' -)
    mkdir -p "$directory" && cd "$directory" || exit 1
    {
        flock 9
        if [ ! -f "$built" ]; then
            cp -f "$programs/$program.hs" .
            ghc -v0 "$@" "$program.hs" -o "$built.new" >"$ghc_log" 2>&1 || exit 1
            mv "$built.new" "$built"
        fi
    } 9>lock
    cp "$built" "$binary"
)

# must_haskell BINARY PROGRAM [FLAG]...: the same, but the test ends if it cannot be built.
must_haskell() {
    haskell "$@" || fail "cannot build $2.hs as $1" "$ghc_log" || exit 1
}

# A line "ACTION KEY..." for each row of the program's key table.
key_table() {
    sed -n 's/^    \[[A-Z_0-9]*\] = {"\([a-z0-9-]*\)", "\([^"]*\)",.*/\1 \2/p' \
        "$HEAPTOP_SOURCE/src/ui/actions.c"
}
