#!/usr/bin/env bats
# The monitor's --hosts, through the real pdsh and clush, against real sshd servers.
# shellcheck disable=SC2154 # run sets $stderr
load ../lib/common
load ../lib/tree
load ../lib/pci_tree
load ../lib/cluster

setup_file() {
	need_library JANSSON
	need pdsh clush
	cluster_start gpu1 gpu2 gpu3 empty bare
	on_host bare mount --bind /dev/null "$IBTOP_BUILD/ibtop"
	for host in gpu1 gpu2 gpu3; do
		# shellcheck disable=SC2034
		ROOT=$(host_root $host)
		add_port mlx5_0:1
		add_roce_port mlx5_1:1 eth1 "${host#gpu}00000"
	done
}

teardown_file() {
	cluster_stop
}

setup() {
	log=$BATS_TEST_TMPDIR/log
}

teardown() {
	[[ -z ${monitor:-} ]] || kill "$monitor" 2>/dev/null || true
	[[ ! -S $BATS_TEST_TMPDIR/tmux ]] || tmux -S "$BATS_TEST_TMPDIR/tmux" kill-server 2>/dev/null || true
}

watch() {
	run --separate-stderr on_caller ibtop --sysroot "$CLUSTER_SYSROOT" "$@"
}

start_watching() {
	exec_on_caller ibtop --sysroot "$CLUSTER_SYSROOT" "$@" >"$log" 2>"$log.err" 3>&- &
	monitor=$!
}

stop_watching() {
	kill "-${1:-TERM}" "$monitor"
	wait "$monitor" || [[ $1 == KILL ]]
	monitor=''
}

# signal_sampler HOST SIGNAL
signal_sampler() {
	kill "-$2" "$(pgrep --ns "$(host_pid "$1")" --nslist net -f 'ibtop --send=')"
}

latest_state_is() {
	[[ $(awk -v row="$1" '$2 == row { state = $3 } END { print state }' "$log") == "$2" ]]
}

@test "each host's own ports are in exactly COUNT samples" {
	for launcher in pdsh clush; do
		watch --hosts 'gpu[1-3]' --launcher $launcher --columns rx_bytes,link_rate --no-header 0.05 8
		assert_status 0
		assert_equal "$stderr" ''
		assert_line_count 48
		for n in 1 2 3; do
			assert_equal "$(column_of gpu$n/mlx5_0:1 3 | uniq -c | xargs)" '8 0.00'
			assert_near "$(column_of gpu$n/mlx5_1:1 4 | uniq)" ${n}00 0
		done
	done
	eventually hosts_are_idle gpu1 gpu2 gpu3
}

@test "traffic on one host shows there alone, and in full" {
	start_watching --hosts 'gpu[1-2]' --format json -i 0.1
	eventually grep gpu2 "$log"
	echo 1000000 1<>"$(host_root gpu2)/$(port_path mlx5_0:1)/counters/port_xmit_data"
	eventually grep '"tx_bytes_per_s":[1-9]' "$log"
	stop_watching
	run jq -r 'select(.tx_bytes_per_s > 0) | "\(.host) \(.tx_bytes_per_s * .interval_s)"' "$log"
	assert_line_count 1
	assert_equal "${output% *}" gpu2
	assert_near "${output#* }" 4000000 0.1
}

@test "the selection and --burst are passed on, and a host file is read" {
	printf 'Host,Rack\r\ngpu1,7\r\n\r\ngpu3,7\r\n' >"$BATS_TEST_TMPDIR/hosts"
	watch --hosts "@$BATS_TEST_TMPDIR/hosts" 'mlx5_1:1-2' --burst 10 --no-header 0.2 2
	assert_equal "$(awk '{ print $2 }' <<<"$output" | xargs)" 'gpu1/mlx5_1:1 gpu3/mlx5_1:1 gpu1/mlx5_1:1 gpu3/mlx5_1:1'
	assert_equal "$(column_of gpu3/mlx5_1:1 8 | tail -n 1)" 0.00
	assert_contains "$stderr" 'gpu[1,3]: no such port: mlx5_1:2'
}

@test "hosts that fail are silent rows, told once, and the rest go on" {
	watch --hosts 'gpu1,bare,empty,gone[1-2]' --columns state --no-header 0.05 3
	assert_equal "$(awk '{ print $2, $3 }' <<<"$output" | sort | uniq -c | xargs)" \
		'3 bare silent 3 empty silent 3 gone1 silent 3 gone2 silent 3 gpu1/mlx5_0:1 up 3 gpu1/mlx5_1:1 up'
	assert_status 0
	assert_equal "$(wc -l <<<"$stderr")" 3
	assert_contains "$stderr" 'gone[1-2]: unreachable (the name is unknown)'
	assert_contains "$stderr" 'bare: ibtop is not installed there'
	assert_matches "$stderr" 'empty: no RDMA'
	watch --hosts 'bare,gone1' 0.05 3
	assert_status 1
	assert_matches "$stderr" 'no host can be watched.*bare: ibtop is not.*gone1: unreachable'
}

@test "a host that stalls turns silent and comes back; one whose ibtop dies is started again" {
	start_watching --hosts 'gpu[1-3]' --columns state,rx_bytes -i 0.2
	eventually latest_state_is gpu2/mlx5_0:1 up
	signal_sampler gpu3 KILL
	signal_sampler gpu2 STOP
	eventually latest_state_is gpu2/mlx5_0:1 silent
	latest_state_is gpu3/mlx5_0:1 silent
	latest_state_is gpu1/mlx5_0:1 up
	signal_sampler gpu2 CONT
	eventually latest_state_is gpu2/mlx5_0:1 up
	eventually latest_state_is gpu3/mlx5_0:1 up
	stop_watching KILL
	assert_equal "$(awk '$3 == "silent" { print $4 }' "$log" | uniq)" -
	assert_equal "$(grep -c 'gpu2: it is slow to answer' "$log.err")" 1
	assert_contains "$(<"$log.err")" 'gpu3: ibtop ended with signal 9'
	eventually hosts_are_idle gpu1 gpu2 gpu3
}

@test "a new interval on the screen reaches the hosts, and quitting leaves nothing there" {
	need tmux
	local tmux=(on_caller tmux -S "$BATS_TEST_TMPDIR/tmux" -f /dev/null)
	screen_has() { assert_matches "$("${tmux[@]}" capture-pane -p)" "$1"; }
	"${tmux[@]}" new-session -d ibtop --hosts 'gpu[1-2]' --sysroot "$CLUSTER_SYSROOT" -i 1
	eventually screen_has 'gpu2'
	"${tmux[@]}" send-keys -l -- -
	eventually pgrep --ns "$(host_pid gpu2)" --nslist net -f 'ibtop --send=.*--interval=0.5'
	"${tmux[@]}" send-keys s
	eventually screen_has '[0-9]\.[0-9]{3} +gpu2/mlx5_1:1 +0 '
	"${tmux[@]}" send-keys q
	eventually hosts_are_idle gpu1 gpu2
}

@test "a GPU keeps its values, and its nearest port is named with its host" {
	ROOT=$(host_root gpu2)
	pci_add_port near:1 pci0000:10/0000:10:01.0/0000:11:00.0
	pci_add pci0000:10/0000:10:02.0/0000:12:00.0 120000 1002:74a1 amdgpu gpu_busy_percent=88 hwmon/hwmon3/power1_input=375500000
	watch --hosts 'gpu[1-2]' --show gpu --no-header 0.1 1
	rm -r "$ROOT"/sys/{bus/pci,devices/pci0000:10,class/infiniband/near}
	assert_matches "$output" '^[0-9:.]+ +gpu2/gpu0 +88.00 +- +- +375.5( +-){8} +gpu2/near:1$'
}

@test "a skewed clock is told, and its host is still shown" {
	need faketime
	cat >"$CLUSTER/bin/skewed" <<-END
		#!/bin/sh
		[ \$(uname -n) = gpu2 ] || exec "$IBTOP_BUILD/ibtop" "\$@"
		export ASAN_OPTIONS=\$ASAN_OPTIONS:verify_asan_link_order=0
		exec faketime --exclude-monotonic -m -f +2h "$IBTOP_BUILD/ibtop" "\$@"
	END
	chmod +x "$CLUSTER/bin/skewed"
	watch --hosts 'gpu[1-2]' --remote-ibtop skewed --no-header mlx5_0 0.1 2
	assert_line_count 4
	assert_matches "$stderr" "^ibtop: warning: gpu2: its clock is (2h|1h59m5[0-9]s) ahead"
}

@test "100 hosts run at once, past the launchers' own limits" {
	for n in {001..100}; do echo "10.77.0.$((10#$n % 3 + 1)) node$n"; done >>"$CLUSTER/etc-hosts"
	for launcher in pdsh clush; do
		start_watching --hosts 'node[001-100]' --launcher $launcher mlx5_0 1
		# shellcheck disable=SC2016
		PATIENCE=120 eventually awk '$2 ~ /^node/ && ++rows[$1] == 100 { all = 1 } END { exit !all }' "$log"
		stop_watching
		eventually hosts_are_idle gpu1 gpu2 gpu3
	done
}
