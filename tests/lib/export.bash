# shellcheck shell=bash
# For the tests of formats, alerts and the exporter: a tree with one port, and ibtop in the background.

# Sets $ROOT, and $COUNTERS to the counters of its port mlx5_0:1.
use_tree() {
	cd "$BATS_TEST_TMPDIR" || return
	export ROOT=$PWD/root COUNTERS=$PWD/root/sys/class/infiniband/mlx5_0/ports/1/counters
	add_port mlx5_0:1 counters/symbol_error=0
	pids=()
}

# set_counter NAME VALUE: in place, so that no read finds the file empty. VALUE is no shorter than before.
set_counter() {
	echo "$2" 9<>"$COUNTERS/$1" >&9
}
export -f set_counter

# background COMMAND...: sets $pid; its stdout goes to the file out, and its stderr to err.
background() {
	: >out
	: >err
	"$@" >out 2>err 3>&- &
	pid=$!
	pids+=("$pid")
}

# Waits for $pid, and sets $status.
# shellcheck disable=SC2034
await() {
	status=0
	wait "$pid" || status=$?
	unset 'pids[-1]'
}

stop_background() {
	((${#pids[@]} == 0)) || kill "${pids[@]}" 2>/dev/null || true
}

# serve OPTION...: an exporter on a free port of loopback; sets $url and $port.
serve() {
	background ibtop --format none --listen 0 "$@"
	eventually grep -q /metrics err
	url=$(grep -o 'http://.*/metrics' err)
	port=${url##*:} port=${port%/*}
	eventually scrape
}

scrape() {
	curl -fsSg --noproxy '*' --max-time 30 "$@" "$url"
}

has_lines() {
	(($(wc -l <"$1") >= $2))
}

is_gone() {
	[[ ! -e /proc/$1 ]] || grep -q '^State:.Z' "/proc/$1/status"
}
