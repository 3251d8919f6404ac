#!/usr/bin/env bats
# --fabric where there is no fabric to read.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree

setup() {
	ROOT=$BATS_TEST_TMPDIR/root
}

@test "on RoCE it says why, and points to --hosts" {
	need_library IBNETDISC
	add_roce_port mlx5_0:1 eth0 100000
	run -1 ibtop --sysroot "$ROOT" --fabric
	assert_matches "$output" 'mlx5_0:1 is Ethernet \(RoCE\).*--hosts'
}

@test "it needs an active port among those selected" {
	need_library IBNETDISC
	add_roce_port mlx5_0:1 eth0 100000
	add_port mlx5_1:1 'state=2: INIT'
	add_port mlx5_2:1
	run -1 ibtop --sysroot "$ROOT" --fabric 'mlx5_0;mlx5_1'
	assert_matches "$output" 'mlx5_1:1 is init: .*subnet manager'
	run -2 ibtop --sysroot "$ROOT" --fabric
	assert_contains "$output" "--sysroot reads no device"
}

@test "options that don't go together are refused" {
	run -2 ibtop --fabric --demo
	assert_contains "$output" "choose one of"
	run -2 ibtop --fabric --burst 10
	assert_contains "$output" "--burst would flood"
	run -2 ibtop --fabric --source sysfs
	assert_contains "$output" "leave out --source"
	run -2 ibtop --demo --node-name-map names
	assert_contains "$output" "go with --fabric"
	run -2 ibtop --fabric --max-mads 257
	assert_contains "$output" "from 1 to 256"
}

@test "a name map that can't be used is an error that names it" {
	need_library IBNETDISC
	cd "$BATS_TEST_TMPDIR"
	run -1 ibtop --fabric --node-name-map absent
	assert_contains "$output" "can't open the node name map absent: No such file"
	printf '0x1 "a"\nleaf01 0x2\n' >names
	run -1 ibtop --fabric --node-name-map names
	assert_contains "$output" "the node name map names: line 2: 'leaf01' is no GUID"
	run -1 ibtop --fabric --node-name-map /dev/zero
	assert_contains "$output" "isn't plain text"
}
