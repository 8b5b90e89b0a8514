# shellcheck shell=sh
# Runs the tests of a configured build directory and reports on them.

# tests_with RESULT_PATTERN DIR: the tests that ended so, as paths without an extension.
tests_with() {
    find "$2/tests" -name '*.trs' -exec grep -lE "^:test-result: ($1)\$" {} + |
        sed 's/\.trs$//' | sort
}

count_lines() {
    printf '%s' "$1" | awk 'END { print NR }'
}

# skips_of TEST...: a line "TEST: REASON" for each. A test that passed may have skipped a part.
skips_of() {
    for test; do
        awk -v test="${test##*/}" '
            sub(/^SKIP: |^\[ +SKIPPED +\] /, "") && !/listed below/ && !seen[$0]++ {
                print test ": " $0
            }' "$test.log"
    done
}

# What is true of this run, in the words of tests/expected-skips. A caller may add to it.
circumstances=quick
[ -d "${HEAPTOP_SHARED-}" ] || circumstances="$circumstances no-corpus"
[ "$(id -u)" -eq 0 ] || circumstances="$circumstances not-root"
[ -w /sys/fs/cgroup/memory/cgroup.procs ] ||
    { [ -w /sys/fs/cgroup ] && grep -qs memory /sys/fs/cgroup/cgroup.subtree_control; } ||
    circumstances="$circumstances no-cgroup"
! grep -qs '[|/]' /proc/sys/kernel/core_pattern || circumstances="$circumstances no-cores"
command -v micromamba >/dev/null || circumstances="$circumstances no-micromamba"

# Passes on the lines of skips_of that tests/expected-skips does not allow.
unexpected_skips() {
    awk -v circumstances=" $circumstances " '
        FILENAME != "-" {
            if (NF > 1 && index(circumstances, " " $1 " ") && sub(/^[^ ]+ +/, ""))
                expected[$0]
            next
        }
        {
            for (pattern in expected)
                if ($0 ~ pattern)
                    next
            print
        }' tests/expected-skips -
}

# check_in DIR [TEST]...: ends with the line "N passed, N failed, N skipped".
check_in() {
    dir=$1
    shift
    # Only the unit tests that are named are linked.
    [ $# -eq 0 ] || set -- TESTS="$*" \
        check_PROGRAMS="\$(test_drivers) $(printf '%s\n' "$@" | grep -v '\.test$' | tr '\n' ' ')"
    make_in "$dir" check "$@" TESTS= >"$dir/make.log" 2>&1 || {
        cat "$dir/make.log" >&2
        die "the tests did not build"
    }
    mkdir -p "$dir/tests"
    find "$dir/tests" -name '*.trs' -exec rm -f {} +

    # Only so that a test that hangs fails by name.
    if command -v timeout >/dev/null; then
        limit="timeout --foreground --kill-after=10 600"
        set -- "$@" LOG_COMPILER="$limit" TEST_LOG_COMPILER="$limit"
    fi
    # Many tests mostly wait, so there are two for each processor. Automake's own summary is
    # replaced by the one below.
    make -s -j $((2 * JOBS)) -C "$dir" check "$@" </dev/null 2>&1 | tee "$dir/make.log" |
        while read -r line; do
            case $line in PASS:* | FAIL:* | SKIP:* | ERROR:*) echo "$line" ;; esac
        done

    passed=$(tests_with PASS "$dir")
    failed=$(tests_with 'FAIL|ERROR' "$dir")
    skipped=$(tests_with SKIP "$dir")
    for test in $failed; do
        printf '\n---- %s.log ----\n' "$test"
        cat "$test.log"
    done
    # shellcheck disable=SC2086 # lists of words
    skips_of $skipped $passed >"$dir/skips"
    sed 's/^/skipped in /' "$dir/skips"
    unexpected=
    [ -z "${CI-}" ] || unexpected=$(unexpected_skips <"$dir/skips")
    [ -z "$unexpected" ] || say "tests/expected-skips does not allow:
$unexpected"
    if ! grep -q '^# TOTAL:' "$dir/make.log"; then
        cat "$dir/make.log" >&2
        die "make stopped before the last test"
    fi

    echo "$(count_lines "$passed") passed, $(count_lines "$failed") failed," \
        "$(count_lines "$skipped") skipped"
    [ -z "$failed$unexpected" ]
}
