#!/usr/bin/env bats
# Which ports a command line picks.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree

setup_file() {
	export ROOT=$BATS_FILE_TMPDIR/root
	local port
	for port in mlx5_0:{1,2,3} mlx5_1:{1,2} mlx5_10:1 mlx5_2:1 smi0:1 mlx5_vf:1; do add_port "$port"; done
	add_port mlx5_busyvf:1 counters/port_rcv_packets=9
	mkdir "$ROOT"/sys/class/infiniband/mlx5_{vf,busyvf}/device/physfn
	put sys/class/infiniband/mlx5_1/device/net/ib0/dev_port 0
	put sys/class/infiniband/mlx5_1/device/net/ib1/dev_port 1
	put sys/class/infiniband/mlx5_1/device/numa_node 1
	add_roce_port roce:1 eth0 100000
	for port in 2 3; do add_port roce:$port link_layer=Ethernet; done
	add_port dark:1 && take_down dark:1
	add_port lonely:1 'state=2: INIT' lid=0xffff
}

# picks EXPECTED ARGUMENT...
picks() {
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --no-header "${@:2}" 0.01 1
	assert_equal "$(awk '{ print $2 }' <<<"$output" | xargs)" "$1"
}

@test "no selection: real ports that have been up, in natural order, in silence" {
	picks 'mlx5_0:1 mlx5_0:2 mlx5_0:3 mlx5_1:1 mlx5_1:2 mlx5_2:1 mlx5_10:1 mlx5_busyvf:1 roce:1'
	assert_equal "$stderr" ''
}

@test "--all adds the rest" {
	picks 'dark:1 lonely:1 mlx5_0:1 mlx5_0:2 mlx5_0:3 mlx5_1:1 mlx5_1:2 mlx5_2:1 mlx5_10:1 mlx5_busyvf:1 mlx5_vf:1 roce:1 roce:2 roce:3 smi0:1' --all
}

@test "a SPEC, as operand or option, with spaces, repeats and a trailing semicolon" {
	picks 'mlx5_0:1 mlx5_0:2 mlx5_0:3 mlx5_1:2' 'mlx5_0:1-3;mlx5_1:2'
	picks 'mlx5_0:1 mlx5_0:3 mlx5_1:2' --multi-devices ' mlx5_1 : 2 ; mlx5_0:3,1,1; mlx5_1:2;'
	picks 'mlx5_1:1 mlx5_1:2 mlx5_2:1' mlx5_1 mlx5_2
}

@test "globs and netdev names" {
	picks 'mlx5_1:1 mlx5_1:2 mlx5_10:1' 'mlx5_1*'
	picks 'mlx5_0:2 mlx5_1:2' 'mlx5_*:2'
	assert_equal "$stderr" ''
	picks 'mlx5_1:2 roce:1' 'ib1;eth0'
	picks 'smi0:1' 'smi*'
}

@test "-d, -p and --ports" {
	picks 'mlx5_0:1' -d mlx5_0
	picks 'mlx5_1:2' -d ib1
	picks 'mlx5_0:2' --device mlx5_0 --port 2
	picks 'mlx5_0:1 mlx5_0:3' -d mlx5_0 --ports 1,3
	picks 'mlx5_0:2 mlx5_0:3 mlx5_1:2' --ports 2-3
	picks 'mlx5_0:3' -p 3
}

@test "a named port that is down is watched, and explained once" {
	run -0 --separate-stderr ibtop --sysroot "$ROOT" 'dark;lonely' 0.01 3
	assert_matches "${lines[1]}" 'dark:1 +0 +0 +0.00 +0.00 +0.00$'
	assert_matches "${lines[6]}" 'lonely:1 +0 +0 +0.00 +0.00 +0.00$'
	assert_equal "$(grep -c 'dark:1.*no cable' <<<"$stderr") $(grep -c 'lonely:1.*no subnet manager' <<<"$stderr")" '1 1'
}

@test "where no port is up, the run says so and fails" {
	run -1 --separate-stderr ibtop --sysroot "$ROOT" 'da*' 0.01 2
	assert_contains "$stderr" 'no port is up yet; dark:1: there is no cable'
}

@test "a port that doesn't exist is a warning, and an error if none is left" {
	picks 'mlx5_0:3' 'mlx5_0:3-5,8;nope'
	assert_matches "$stderr" 'warning: no such port: mlx5_0:4-5, mlx5_0:8, nope; this host has dark:1 .* mlx5_10:1'
	run -1 --separate-stderr ibtop --sysroot "$ROOT" -q -d mlx5_9
	assert_contains "$stderr" 'error: no such port: mlx5_9; this host has'
}

@test "a bad spec is bad usage, and is pointed at" {
	run -2 ibtop --sysroot "$ROOT" -q 'mlx5_0:1-x'
	assert_equal "${lines[1]}" '  mlx5_0:1-x'
	assert_equal "${lines[2]}" '           ^'
}

@test "no device: the cause, and never the demo" {
	run -1 --separate-stderr ibtop --sysroot "$BATS_TEST_TMPDIR" -q
	assert_equal "$output" ''
	assert_contains "$stderr" 'no RDMA device'
}

@test "--list-ports" {
	run -0 ibtop --sysroot "$ROOT" --list-ports
	assert_equal "$(xargs <<<"${lines[0]}")" 'PORT STATE PHYSICAL LAYER RATE LID GUID FIRMWARE NETDEV ADDRESSES NUMA SOURCE'
	assert_equal "$(grep ^mlx5_1:2 <<<"$output" | xargs)" 'mlx5_1:2 up LinkUp InfiniBand 400G NDR 7 0x0002c90300001000 28.39.1002 ib1 - 1 sysfs'
	assert_matches "${lines[1]}" '^dark:1 +down +Polling +InfiniBand +- +- '
	assert_contains "$output" mlx5_busyvf
	assert_lacks "$output" mlx5_vf
}

@test "a device's name can't reach the terminal as an escape code, or split a field" {
	ROOT=$BATS_TEST_TMPDIR
	add_port $'a b\e[2J:1'
	picks 'a_b?[2J:1'
	run -0 ibtop --sysroot "$ROOT" --list-ports
	assert_lacks "$output" $'\e'
}
