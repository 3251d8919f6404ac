# shellcheck shell=bash
# A terminal for one test, on a tmux server of its own. Call window_stop in teardown.

window() {
	tmux -u -f /dev/null -S "$WINDOW/socket" "$@"
}

# window_start COLUMNSxLINES COMMAND: COMMAND is a line for bash. The window outlasts it; then it
# says "exit STATUS", and whether the terminal's settings are as they were.
window_start() {
	need tmux
	window_stop
	WINDOW=$(mktemp -d) # a socket's path must be short
	# shellcheck disable=SC2016
	window new-session -d -x "${1%x*}" -y "${1#*x}" -c "$PWD" bash -c 'trap : INT QUIT; found=$(stty -g)
		bash -c "$0"; status=$?
		[[ $(stty -g) == "$found" ]] && settings=restored || settings=changed
		echo "exit $status, settings $settings"; read -r' "$2" 3>&-
}

window_stop() {
	[[ -n ${WINDOW:-} ]] || return 0
	window kill-server 2>/dev/null || true
	rm -rf "$WINDOW"
	WINDOW=''
}

# press KEY...: in tmux's names.
press() {
	window send-keys "$@"
}

# mouse BUTTON COLUMN LINE [m]: 0 is the left button, 64 and 65 the wheel; m releases. From 1, 1.
mouse() {
	window send-keys -l "$(printf '\033[<%d;%d;%d%s' "$1" "$2" "$3" "${4:-M}")"
}

# click COLUMN LINE: as from a touchpad, with the release right behind the press.
click() {
	window send-keys -l "$(printf '\033[<0;%d;%d%s' "$1" "$2" M "$1" "$2" m)"
}

# screen_text [OPTION...]: -e keeps colours, and -S - adds the scrollback.
# shellcheck disable=SC2120
screen_text() {
	window capture-pane -p "$@"
}

screen_matches() {
	local text
	text=$(screen_text)
	grep -Eq -- "$1" <<<"$text" || fail "no line matches: $1" "$text"
}

screen_lacks() {
	local text
	text=$(screen_text)
	! grep -Eq -- "$1" <<<"$text" || fail "a line matches: $1" "$text"
}

# shows PATTERN...: waits until each has been on the screen. hides PATTERN waits for the opposite.
shows() {
	local pattern
	for pattern; do eventually screen_matches "$pattern"; done
}

hides() {
	eventually screen_lacks "$1"
}

# assert_ended STATUS: and that the terminal is as it was found.
assert_ended() {
	shows "exit [0-9]+, settings"
	screen_matches "exit $1, settings restored"
	assert_equal "$(window display -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag} #{keypad_cursor_flag}')" '0 1 0 0'
}
