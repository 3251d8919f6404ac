# shellcheck shell=bash
# What every bats file needs: the binary under test on PATH, a plain environment, and assertions.
bats_require_minimum_version 1.5.0

SOURCE=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
IBTOP_BUILD=${IBTOP_BUILD:-$SOURCE/build}
export SOURCE IBTOP_BUILD PATH=$IBTOP_BUILD:$IBTOP_BUILD/tests/tools:$PATH:/usr/sbin:/sbin
export LC_ALL=C.UTF-8 TZ=UTC XDG_CONFIG_HOME=/nonexistent XDG_CONFIG_DIRS=/nonexistent
unset NO_COLOR TMUX
# Set by bats's `run`.
status=0 output='' stderr='' lines=()

# See tests/run-bats.
if [[ -n ${SKIP_REASON_FILE:-} && -z ${BATS_TEST_NAME:-} ]]; then
	skip() { echo "$1" >"$SKIP_REASON_FILE" && exit 1; }
fi

fail() {
	printf '%s\n' "$@" >&2
	return 1
}

# need PROGRAM...: skips the test unless they are installed.
need() {
	local program
	for program; do command -v "$program" >/dev/null || skip "$program is not installed"; done
}

need_root() {
	((EUID == 0)) || skip "needs root"
}

# need_library NAME...: skips the test unless ibtop was configured with them (JANSSON, SQLITE, ...).
need_library() {
	local name
	for name; do
		grep -q "^S\[\"HAVE_${name}_TRUE\"\]=\"\"" "$IBTOP_BUILD/config.status" || skip "built without $name"
	done
}

assert_equal() {
	[[ $1 == "$2" ]] || fail "expected: $2" "     got: $1"
}

assert_status() {
	((status == $1)) || fail "expected exit status $1, got $status" "$output" "$stderr"
}

assert_contains() {
	[[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"
}

assert_lacks() {
	[[ $1 != *"$2"* ]] || fail "expected not to find: $2" "in: $1"
}

assert_matches() {
	[[ $1 =~ $2 ]] || fail "expected a match for: $2" "in: $1"
}

assert_line_count() {
	((${#lines[@]} == $1)) || fail "expected $1 lines, got ${#lines[@]}:" "$output"
}

# assert_between VALUE LOW HIGH
assert_between() {
	awk -v x="$1" -v low="$2" -v high="$3" 'BEGIN { exit !(x ~ /^-?[0-9.]+(e[-+]?[0-9]+)?$/ && x >= low && x <= high) }' ||
		fail "expected $2 to $3, got '$1'"
}

# assert_near VALUE EXPECTED PERCENT
assert_near() {
	local low high
	read -r low high < <(awk -v x="$2" -v p="$3" 'BEGIN { printf "%.6f %.6f\n", x * (1 - p / 100), x * (1 + p / 100) }')
	assert_between "$1" "$low" "$high"
}

# column_of ROW N: field N of each line of $output whose second field is ROW.
column_of() {
	awk -v row="$1" -v n="$2" '$2 == row && $1 != "Average:" { print $n }' <<<"$output"
}

median() {
	sort -g | awk '{ value[NR] = $1 } END { print value[int((NR + 1) / 2)] }'
}

# eventually COMMAND...: retries for up to $PATIENCE (20) seconds.
eventually() {
	local deadline=$((SECONDS + ${PATIENCE:-20}))
	until "$@" >/dev/null 2>&1; do
		((SECONDS < deadline)) || { "$@" || fail "never came true: $*"; return; }
		sleep 0.05
	done
}
