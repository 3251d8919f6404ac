# shellcheck shell=bash
# One labhca machine for a whole bats file: lab_start in setup_file, lab_stop in teardown_file, and
# `lab SCRIPT` in the tests. Assertions stay on the host, where processes are cheap.

lab_start() {
	need_root
	need qemu-system-x86_64
	[[ $(uname -m) == x86_64 && -f /etc/debian_version ]] || skip "labhca needs Debian on x86-64"
	export LABHCA_JOB=$BATS_FILE_TMPDIR/job
	mkdir "$LABHCA_JOB"
	# Rates are measured in there, so it goes before the tests that run beside it.
	LABHCA_TIMEOUT=900 nice -n -5 "$SOURCE/tests/beds/labhca/run" "$SOURCE/tests/beds/labhca/serve" \
		>"$BATS_FILE_TMPDIR/lab.log" 2>&1 3>&- &
	export LAB_PID=$!
	lab_call true
}

lab_stop() {
	[[ -n ${LAB_PID:-} ]] || return 0
	pkill -f "path=$LABHCA_JOB," || true
	wait "$LAB_PID" || true
}

# lab_call SCRIPT: runs it in the machine with bash, in an empty folder, and passes on what it gave.
lab_call() {
	rm -f "$LABHCA_JOB/reply"
	printf '%s\n' "$1" >"$LABHCA_JOB/next" && mv "$LABHCA_JOB/next" "$LABHCA_JOB/request"
	until [[ -s $LABHCA_JOB/reply ]]; do
		kill -0 "$LAB_PID" 2>/dev/null || { cat "$BATS_FILE_TMPDIR/lab.log" >&2; return 125; }
		sleep 0.1
	done
	cat "$LABHCA_JOB/reply.out"
	cat "$LABHCA_JOB/reply.err" >&2
	return "$(<"$LABHCA_JOB/reply")"
}

# lab SCRIPT: like bats's run; sets $status, $output, $lines and $stderr.
lab() {
	run --separate-stderr lab_call "$1"
}

# lab_reload [PARAMETER=VALUE...]: fresh adapters.
lab_reload() {
	lab_call "modprobe -r labhca; modprobe labhca $*"
}

# lab_add_soft_roce: rxe0 on the interface v0, 192.168.77.1, inside the machine.
lab_add_soft_roce() {
	lab_call 'set -e; modprobe -a veth crc32_generic rdma_rxe rdma_ucm
		ip link add v0 type veth peer name v1; ip addr add 192.168.77.1/24 dev v0
		ip link set v0 up; ip link set v1 up; rdma link add rxe0 type rxe netdev v0'
}
