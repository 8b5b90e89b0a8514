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

# show_skips LOG TEST: a test that passed may still have skipped a part.
show_skips() {
    awk -v test="$2" '
        sub(/^SKIP: |^\[ +SKIPPED +\] /, "") && !/listed below/ && !seen[$0]++ {
            print "skipped in " test ": " $0
        }' "$1"
}

# check_in DIR [TEST]...: ends with the line "N passed, N failed, N skipped".
check_in() {
    dir=$1
    shift
    # Only the unit tests that are named are linked.
    [ $# -eq 0 ] || set -- TESTS="$*" \
        check_PROGRAMS="$(printf '%s\n' "$@" | grep -v '\.test$' | tr '\n' ' ')"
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
    # Automake's own summary is replaced by the one below.
    make -s -j "$JOBS" -C "$dir" check "$@" </dev/null 2>&1 | tee "$dir/make.log" |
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
    for test in $skipped $passed; do
        show_skips "$test.log" "${test#"$dir"/}"
    done
    if ! grep -q '^# TOTAL:' "$dir/make.log"; then
        cat "$dir/make.log" >&2
        die "make stopped before the last test"
    fi

    echo "$(count_lines "$passed") passed, $(count_lines "$failed") failed," \
        "$(count_lines "$skipped") skipped"
    [ -z "$failed" ]
}
