#!/bin/sh
# ./dev lint [CHECK]...: runs every check, or those named, and names the ones that failed.
set -eu
. scripts/common.sh

checks="format layers listed shell page manual warnings circles completions tidy"

# files [PATHSPEC]...: what a commit of everything would hold, so new files count and deleted ones
# do not.
files() {
    git ls-files --cached --others --exclude-standard "$@" | sort -u | while read -r file; do
        [ ! -f "$file" ] || echo "$file"
    done
}

# The C that is ours to lint: the programs beside the samples are a record of how they were made.
c_files() {
    files "$@" ':!samples/'
}

lint_format() {
    c_files '*.c' '*.h' | xargs clang-format --dry-run --Werror
}

lint_layers() {
    files 'src/*.c' 'src/*.h' | xargs awk -f scripts/layers.awk
}

# A file that Makefile.am does not name would be missing from the tarball.
lint_listed() {
    files | awk '
        FILENAME != "-" {
            for (i = 1; i <= NF; i++)
                listed[$i] = listed[$i ".c"] = 1
            next
        }
        {
            for (path = $0; !(path in listed) && sub(/\/[^\/]*$/, "", path);)
                continue
        }
        !(path in listed) && $0 != "Makefile.am" && $0 != "configure.ac" {
            print $0 ": not listed in Makefile.am"
            status = 1
        }
        END { exit status }' Makefile.am src/*/files.am -
}

lint_shell() {
    git grep --untracked -lE '^#!/bin/sh|^# shellcheck shell=' -- ':!*.md' ':!*.c' |
        xargs -n 8 -P "$JOBS" shellcheck
}

# The scripts and the style of the HTML page. `biome check --write` formats them.
lint_page() {
    need_npm biome @biomejs/biome@2.6.12 &&
        build/tools/biome/node_modules/.bin/biome check --error-on-warnings &&
        tsc -p src/export/html
}

lint_manual() {
    mandoc -T lint -W warning man/*.[1-9]
}

lint_warnings() {
    make_in build/lint -k
}

# The objects are found from the sources, since the build keeps those of files that have gone.
lint_circles() {
    make_in build/lint || return
    files 'src/*.c' | sed 's|/\([^/]*\)\.c$|/lib-\1.o|; s|/lib-main\.o$|/heaptop-main.o|' |
        (cd build/lint && xargs nm -A -P -g) >build/lint/symbols || return
    awk -f scripts/circles.awk build/lint/symbols
}

# Each shell's completion must know every long option that --help shows.
lint_completions() {
    make_in build/lint || return
    options=$(build/lint/heaptop --help | sed -n 's/^ *\(-., \)\{0,1\}--\([a-z][a-z-]*\).*/\2/p')
    [ -n "$options" ] || return
    status=0
    for option in $options; do
        for file in completions/*; do
            grep -qE -e "(--|-l )$option([^a-z]|\$)" "$file" && continue
            echo "$file: --$option is missing"
            status=1
        done
    done
    return "$status"
}

# tidy [OPTION]...
tidy() {
    make_in build/lint compile_flags.txt || return
    c_files '*.c' | xargs -n 4 -P "$JOBS" clang-tidy --quiet -p build/lint \
        --extra-arg=-fno-caret-diagnostics "$@"
}

# Every check, but the static analyser gives up on a function after fewer steps than its default
# of 225,000. That takes a tenth of the time.
lint_tidy() {
    tidy --extra-arg=-Xclang --extra-arg=-analyzer-config \
        --extra-arg=-Xclang --extra-arg=max-nodes=8000
}

# The same at full depth. It runs only when it is named, as ./dev thorough does.
lint_analyser() {
    tidy
}

need build lint
configure_strict

failed=
[ $# -eq 0 ] || checks=$*
for check in $checks; do
    say "lint: $check"
    "lint_$check" || failed="$failed $check"
done
[ -z "$failed" ] || die "lint failed:$failed"
say "lint passed"
