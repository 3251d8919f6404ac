# shellcheck shell=bash
# Runs ibtop in the background on the tree at $ROOT, so that a test can change the tree under it.

# watch_start ARGUMENT...: returns once the header, and so the baseline, is out.
watch_start() {
	OUT=$BATS_TEST_TMPDIR/out ERR=$BATS_TEST_TMPDIR/err
	ibtop --sysroot "$ROOT" -q "$@" >"$OUT" 2>"$ERR" 3>&- &
	WATCHED=$!
	eventually test -s "$OUT"
}

# watch_change COMMAND...: runs it between two samples, or as near to that as a stop can be.
watch_change() {
	local before
	before=$(wc -l <"$OUT")
	kill -STOP "$WATCHED"
	eventually watch_is_stopped
	"$@"
	kill -CONT "$WATCHED"
	eventually watch_has_lines $((before + ${LINES_AFTER:-3}))
}

watch_is_stopped() {
	! grep -h '^State:' "/proc/$WATCHED"/task/*/status | grep -qv stopped
}

watch_has_lines() {
	(($(wc -l <"$OUT") >= $1))
}

# watch_stop [SIGNAL]: sets $status, $output, $lines and $stderr.
# shellcheck disable=SC2034
watch_stop() {
	kill "-${1:-TERM}" "$WATCHED"
	status=0
	wait "$WATCHED" || status=$?
	WATCHED='' output=$(<"$OUT") stderr=$(<"$ERR")
	mapfile -t lines <"$OUT"
}

watch_teardown() {
	[[ -z ${WATCHED:-} ]] || kill -KILL "$WATCHED"
}
