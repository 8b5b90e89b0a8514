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
echo "$*" >>"$LOG"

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

lean() {
    case " $* " in
    *" -Dtrace.profiler.output="*)
        for word; do
            case $word in -Dtrace.profiler.output=*) cp "$FIREFOX" "${word#*=}" ;; esac
        done
        ;;
    *"trace.profiler=true "*) on=yes ;;
    esac
    [ -z "${on:-}" ] || printf '%s\n' '[Elab.command] [1.000000] ✅️ def first :=' '      1' \
        '  [Elab.step] [0.250000] ✅️ expected type: Nat, term' '      1'
    printf '%s\n' '  indented' '[1, 2]' 'F.lean:1:0: warning: unused' '' '  [apply] _h'
    pause
    [ -z "${on:-}" ] || echo "[Elab.command] [$STEP.000000] ✅️ theorem slow"
    printf 'no newline'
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
    case $1:$STATUS in
    -dprofile:0) printf '%s\n' "$STEP.000s 1.00MB ----- - f.ml" '  ------ 0.50MB ----- - parsing' \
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
