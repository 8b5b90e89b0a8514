# shellcheck shell=sh
# A real terminal for tests: an interactive shell in a private tmux server. Sourced instead of
# lib.sh.
# shellcheck source=tests/lib.sh
. "$HEAPTOP_SOURCE/tests/lib.sh"
need tmux ps

screen=$scratch/screen
session=
sessions=0

# `view` is heaptop that leaves its process id behind.
cat >"$scratch/bin/view" <<SCRIPT
#!/bin/sh
echo \$\$ >"$scratch/viewer.pid"
exec "$HEAPTOP" "\$@"
SCRIPT
chmod +x "$scratch/bin/view"

tmux_do() {
    tmux -u -S "$scratch/tmux" -f /dev/null "$@"
}

# Keeps the server alive between terminals.
tmux_do new-session -d -s anchor cat \; set -g status off \; set -s escape-time 0 \; \
    set -g default-terminal screen-256color || exit 1

# terminal WIDTH HEIGHT: opens a new one, which the functions below then use.
terminal() {
    sessions=$((sessions + 1))
    session=test$sessions
    tmux_do new-session -d -s "$session" -x "$1" -y "$2" -c "$PWD" \
        env PS1='ready> ' PATH="$PATH" sh -i
    sees '^ready>'
}

close_terminal() {
    tmux_do kill-session -t "=$session"
}

# press KEY...: by tmux's names.
press() {
    last_command="press $*"
    tmux_do send-keys -t "$session" -- "$@"
}

# enter TEXT [KEY]: types a line.
enter() {
    last_command=$1
    tmux_do send-keys -t "$session" -l -- "$1" \; send-keys -t "$session" "${2:-Enter}"
}

# mouse BUTTON COLUMN ROW [m]: an xterm report in the encoding that the viewer asked for. Cells
# count from 1, up to 90; m makes it a release.
mouse() {
    last_command="mouse $*"
    if pane_is '#{mouse_sgr_flag}' 1; then
        report="<$1;$2;$3${4:-M}"
    else
        button=$1
        [ $# -eq 3 ] || button=3
        report=$(awk "BEGIN { printf \"M%c%c%c\", 32 + $button, 32 + $2, 32 + $3 }")
    fi
    # shellcheck disable=SC2046 # a word for each byte
    tmux_do send-keys -t "$session" -H $(printf '%s' "${esc}[$report" | od -An -tx1)
}

resize() {
    last_command="resize $*"
    tmux_do resize-window -t "$session" -x "$1" -y "$2"
}

# The screen's text, into $screen.
capture() {
    tmux_do capture-pane -p -t "$session" >"$screen"
}

# Likewise, with the escape sequences for its colours.
capture_colours() {
    tmux_do capture-pane -p -e -t "$session" >"$screen"
}

screen_has() {
    capture && grep -Eq -e "$1" "$screen"
}

screen_lacks() {
    capture && ! grep -Eq -e "$1" "$screen"
}

# sees REGEX and no_longer_sees REGEX wait for the screen.
sees() {
    checks=$((checks + 1))
    eventually screen_has "$1" || fail "$last_command: /$1/ never showed" "$screen"
}

head_has() {
    capture && head -n 2 "$screen" | tr -d '\n' | grep -Eq -e "$1"
}

# The same for the title and the figures, as if they were one row.
heads() {
    checks=$((checks + 1))
    eventually head_has "$1" || fail "$last_command: /$1/ never showed at the top" "$screen"
}

no_longer_sees() {
    checks=$((checks + 1))
    eventually screen_lacks "$1" || fail "$last_command: /$1/ never went away" "$screen"
}

# The number of the last row of the captured screen that matches.
row_of() {
    grep -En -e "$1" "$screen" | tail -n 1 | cut -d: -f1
}

viewer() {
    cat "$scratch/viewer.pid"
}

pane_is() {
    [ "$(tmux_do display -p -t "$session" "$1")" = "$2" ]
}

terminal_modes() {
    stty -g <"$(tmux_do display -p -t "$session" '#{pane_tty}')"
}

modes_are() {
    [ "$(terminal_modes)" = "$1" ]
}

# is_restored MODES: the main screen, a visible cursor, no mouse reports, and the old line modes.
is_restored() {
    await pane_is '#{alternate_on} #{cursor_flag} #{mouse_any_flag}' '0 1 0'
    await modes_are "$1"
}

# leaves_with STATUS: the viewer has been told to go.
leaves_with() {
    await is_gone "$(viewer)"
    enter 'echo "status=$?"'
    sees "status=$1\$"
}

quit() {
    press q
    leaves_with 0
    close_terminal
}
