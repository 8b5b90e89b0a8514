#!/bin/sh
# Stands in for lean, coqc, ocamlopt or clang++, by the name under which it is run. It takes the
# flags that version $VERSION of the real one takes, and no others.
#
# $STEP is the seconds that its slow step takes, $STATUS its exit status. With $GATE, it waits
# half way for a line from that FIFO. Each compilation adds its arguments to $LOG.
name=${0##*/}
: "${STEP:=2}" "${STATUS:=0}"
[ ! -f step ] || STEP=$(cat step)
[ ! -f status ] || STATUS=$(cat status)
major=${VERSION%%.*}
minor=${VERSION#*.}

case $name:$1 in
ocaml*:-version) exec echo "$VERSION.1" ;;
*:--version) exec echo "A stand-in, version $VERSION.1" ;;
esac
echo "${OCAMLPARAM:+OCAMLPARAM=$OCAMLPARAM }$*" >>"$LOG"

refuse() {
    echo "unknown option $1" >&2
    exit 64
}

pause() {
    [ -z "${GATE:-}" ] || read -r _ <"$GATE"
}

# trace NAME
trace() {
    printf '{"traceEvents":[\n{"ph":"X","pid":1,"tid":1,"ts":0,"dur":%s000000,"name":"%s"}]}\n' \
        "$STEP" "$1"
}

# message SEVERITY LINE END TEXT, where END is a position or null, and TEXT is escaped for JSON.
message() {
    if [ -n "${json:-}" ]; then
        printf '{"caption":"","data":"%s","endPos":%s,"fileName":"F.lean","kind":"[anonymous]",' \
            "$4" "$3"
        printf '"pos":{"column":0,"line":%s},"severity":"%s"}\n' "$2" "$1"
    elif [ "$1" = information ]; then
        printf '%b\n' "${4%\\n}"
    else
        printf 'F.lean:%s:0: %s: %b\n' "$2" "$1" "$4"
    fi
}

lean() {
    for word; do
        case $word in
        -Dtrace.profiler.output=*) cp "$FIREFOX" "${word#*=}" ;;
        *trace.profiler=true) echo '[Elab.command] [3.000000s] ✅️ theorem slow' ;;
        -Dprofiler=true) on=yes ;;
        --json) json=yes ;;
        *.lean) source=$word ;;
        esac
    done
    [ -z "${on:-}" ] || echo 'import took 250ms' >&2
    [ -z "${on:-}" ] || message information 1 null 'elaboration took 750ms\n'
    message warning 1 null 'unused\n\n  [apply] _h'
    pause
    message information 2 '{"column":5,"line":2}' \
        "sorting took 5ms\\nno newline${on:+interpretation of _eval took 500ms\\n}"
    [ -n "${on:-}" ] || return 0
    message information 4 null "type checking took ${STEP}s\\nblocked took 9s\\n"
    if grep -q guard_msgs "$source"; then
        message error 5 null 'does not match\n+ info: elaboration took 200ms\n'
        STATUS=1
    fi
    printf 'cumulative profiling times:\n' >&2
    printf '\t%s\n' 'blocked 9s' 'blocked (unaccounted) 7s' 'elaboration 1s' 'import 250ms' \
        'interpretation 500ms' "type checking ${STEP}s" >&2
}

coqc() {
    case $1 in
    -profile)
        [ "$major" -gt 8 ] || [ "$minor" -ge 19 ] || refuse "$1"
        trace process >"$2"
        ;;
    -time) echo 'Chars 0 - 10 [Check~nat.] 1. secs (1.u,0.s)' ;;
    esac
    printf '%s\n' nat '     : Set' 'Chars are no timing'
    pause
    [ "$1" != -time ] || echo "Chars 11 - 15 [Qed.] $STEP. secs ($STEP.u,0.s)"
}

ocamlopt() {
    echo 'val x : int'
    pause
    case $1:${OCAMLPARAM:-}:$STATUS in
    -dprofile:*:0 | *profile=1*:0) printf '%s\n' "$STEP.000s 1.00MB ----- - f.ml" '  ------ 0.50MB ----- - parsing' \
        '  1.000s 0.50MB ----- - typing' ;;
    esac
}

clang() {
    for word; do
        case ${previous:-}:$word in
        -o:*) output=$word ;;
        *:-c) compiles=yes ;;
        *:-ftime-trace) on=yes ;;
        *:-ftime-trace=*)
            [ "$major" -ge 16 ] || refuse "$word"
            on=yes place=${word#*=}
            ;;
        *:*.cpp) sources="${sources:-} ${word%.cpp}" ;;
        esac
        previous=$word
    done
    pause
    [ "$STATUS" -eq 0 ] || return
    for stem in $sources; do
        object=${output:-${stem##*/}.o}
        if [ -n "${compiles:-}" ]; then echo code >"$object"; else object=$TMPDIR/$stem-8be583.o; fi
        path=${object%.*}.json
        if [ -d "${place:-}" ]; then path=$place/${path##*/}; else path=${place:-$path}; fi
        [ -z "${on:-}" ] || trace ExecuteCompiler >"$path"
    done
}

echo 'a warning' >&2
case $name in
lean) lean "$@" ;;
coqc) coqc "$@" ;;
ocaml*) ocamlopt "$@" ;;
clang*) clang "$@" ;;
esac
exit "$STATUS"
