# shellcheck shell=bash
# Keeps a simulated fabric for one test. Call fabric_stop from teardown.

# fabric_start [SETTING=VALUE...]: 4 hosts, 8 leaves and 4 spines, with 288 links. Afterwards simctl
# and simsm work, and the current folder is the test's own.
fabric_start() {
	need ibsim opensm
	need_library IBNETDISC
	compgen -G '/usr/lib/*/umad2sim/libumad2sim.so' >/dev/null || skip "libumad2sim is not installed"
	cd "$BATS_TEST_TMPDIR" || return
	# shellcheck disable=SC2016
	env HOSTS=4 "$@" "$SOURCE/tests/beds/fabric/run" bash -c '{
		printf "export %q\n" "PATH=$PATH" "IBSIM_SOCKNAME=$IBSIM_SOCKNAME" "SIM_CONSOLE=$SIM_CONSOLE" \
			"SIM_SHIM=$SIM_SHIM" "SIM_PID=$SIM_PID" "OSM_CACHE_DIR=$OSM_CACHE_DIR" \
			"OSM_TMP_DIR=$OSM_TMP_DIR" "fabric_holder=$$"
		declare -f simctl simsm
	} >bed.new; mv bed.new bed; trap exit TERM; while kill -0 "$0"; do sleep 0.1; done' $$ 3>&- &
	fabric_job=$!
	eventually test -e bed
	# shellcheck source=/dev/null
	source ./bed
}

fabric_stop() {
	[[ ${fabric_holder:-} ]] || return 0
	kill -CONT "$SIM_PID"
	fabric_unwatch
	kill "$fabric_holder"
	wait "$fabric_job" || true
}

# on_fabric COMMAND...: without the line that the shim itself prints.
on_fabric() {
	local status=0
	LD_PRELOAD=$SIM_SHIM "$@" 2>shim.err || status=$?
	grep -v 'sim_connect: attached' shim.err >&2 || true
	return $status
}

# fabric_watch OPTION...: streams to the files out and err until fabric_unwatch.
fabric_watch() {
	rm -f out
	LD_PRELOAD=$SIM_SHIM ibtop --fabric --no-header "$@" 0.1 >out 2>err 3>&- &
	watcher=$!
	eventually test -s out
}

fabric_unwatch() {
	[[ ${watcher:-} ]] || return 0
	kill -CONT "$watcher" && kill "$watcher"
	wait "$watcher" || true
	watcher=''
}

# last_three_match ROW PATTERN: its fields after its name. The very last line may be unfinished.
last_three_match() {
	local fields
	fields=$(grep -E "^[0-9:.]+ $1 " out | tail -n 4 | head -n 3 | awk '{ $1 = $2 = ""; print substr($0, 3) }')
	[[ $(grep -cE "^$2" <<<"$fields") == 3 ]] || fail "$1 doesn't show '$2', but:" "$fields"
}

# settles ROW PATTERN
settles() {
	eventually last_three_match "$@"
}
