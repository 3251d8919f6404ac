#!/usr/bin/env bats
# ibtop bench on one host: options, and the GPU tests against stand-ins for their tools.
# shellcheck disable=SC2154
load ../lib/common
load ../lib/tree

setup() {
	need unshare
	unshare -rn true || skip "can't make a network namespace"
	cd "$BATS_TEST_TMPDIR" || return
	PATH=$SOURCE/tests/standins:$PATH ROOT=$PWD/root
	mkdir root
}

# bench 'INI LINE;...' ARGUMENT...
bench() {
	local config=()
	if [[ -n $1 ]]; then
		need_library INIH
		printf '[bench]\n%s\n' "$1" >ini
		config=(--config ini)
	fi
	run --separate-stderr unshare -rn ibtop bench --sysroot root "${config[@]}" "${@:2}"
}

@test "options that make no sense are refused" {
	for words in '' copy 'write --min 20' 'write --min 20gb/s' 'write --min 101%' 'write --max 3us' \
		'latency --min 1Gb/s' 'write --transport UD' 'read --transport uc' 'tcp -a' 'send -a -D 3' \
		'p2p --min 80%' 'write --tclass 256' tcp; do
		# shellcheck disable=SC2086
		bench '' $words
		assert_status 2
	done
	bench 'write_min = fast' write
	assert_contains "$stderr" "ini: line 2: write_min: 'fast' is not a rate"
}

@test "a missing tool is named with its package" {
	add_port mlx5_0:1
	run unshare -rn env PATH=/nonexistent "$IBTOP_BUILD/ibtop" bench send --sysroot root
	assert_status 1
	assert_contains "$output" 'ib_send_bw is not installed; install the package perftest'
	bench 'p2p_command = /nonexistent/TransferBench p2p' p2p
	assert_status 1
	assert_contains "$output" 'package transferbench'
}

@test "--log-dir keeps the report, and all that the tool printed" {
	bench 'gpu_to_gpu_min = 1GB/s' p2p --log-dir logs
	assert_status 0
	assert_matches "$stderr" 'are in logs/bench_[0-9_]+$'
	assert_equal "$(cat logs/bench_*/report.txt)" "$output"
	assert_contains "$(cat logs/bench_*/p2p-1.txt)" "$(TransferBench p2p | grep . | tail -n 1)"
}

@test "p2p holds each kind of path against its own limit, and names the GPU" {
	limits=$'gpu_to_gpu_min = 45GB/s\ncpu_to_gpu_min = 320Gb/s\ngpu_to_cpu_min = 50GB/s'
	bench "$limits" p2p
	assert_status 0
	assert_matches "$output" 'cpu_to_gpu .* 40.00 GB/s +40.00 GB/s +pass'
	bench "$limits"$'\n'"p2p_command = TransferBench p2p 'G2:G[013]=12.5' G0:G2=13 'C?:G?=N/A'" p2p
	assert_status 1
	assert_contains "$output" 'gpu_to_gpu: 4 of 12 paths are slow, all of them at GPU 2'
	assert_matches "$output" 'cpu_to_gpu .* - +40.00 GB/s +unjudged'
}

@test "p2p fails on a GPU that is missing or has no figure" {
	bench '' p2p --gpus-per-host 8
	assert_status 1
	assert_contains "$output" 'TransferBench found 4 of 8'
	bench 'p2p_command = TransferBench p2p G1:G3=N/A' p2p
	assert_status 1
	assert_contains "$output" 'N/A from GPU 1 to GPU 3'
}

@test "allreduce is judged at its largest size" {
	bench 'allreduce_command = all_reduce_perf {slots}' allreduce --gpus-per-host 8 --min 150GB/s
	assert_status 0
	assert_matches "$output" '8 GPUs +180.00 GB/s +150.00 GB/s +pass'
	bench $'allreduce_command = all_reduce_perf {slots}/{ranks} localhost:4/4\nallreduce_min = 150GB/s\ngpus_per_host = 4' allreduce
	assert_status 1
	assert_contains "$output" '20.00 GB/s, below 150.00 GB/s'
	bench '' allreduce
	assert_contains "$stderr" 'allreduce_command = mpirun'
}

@test "output that can't be read is an error that shows it" {
	bench 'allreduce_command = all_reduce_perf x | head -n 5; printf "CUDA \033[2Jfailure\n"' allreduce --gpus-per-host 1
	assert_status 1
	assert_contains "$output" 'its output stops before the end of the table'
	assert_contains "$output" '  | CUDA ?[2Jfailure'
	assert_matches "$output" '1 GPUs +- +- +ERROR'
}

@test "a run ends at its deadline, with all that it started" {
	bench "p2p_command = trap '' TERM; setsid sleep 600 & echo \$! >$PWD/pid; wait" p2p --timeout 1
	assert_status 1
	assert_contains "$output" "didn't end within 1s"
	[[ ! -e /proc/$(<pid) ]]
}

@test "errors that the kernel logs during the run are shown, and older ones not" {
	put dev/kmsg '3,7,100,-;an old error'
	bench "p2p_command = printf '6,8,200,-;a remark\\n4,9,300,-;NVRM: Xid (PCI:0000:3b:00): 79, gone\\n' >>$ROOT/dev/kmsg; TransferBench p2p" p2p
	assert_contains "$output" 'kernel log: NVRM: Xid (PCI:0000:3b:00): 79'
	assert_lacks "$output" 'old error'
	assert_lacks "$output" 'remark'
}
