#!/usr/bin/env bats
# A recording of other hosts, made through the real pdsh and sshd.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree
load ../lib/cluster

setup_file() {
	need_library JANSSON SQLITE
	need pdsh
	cluster_start gpu1 gpu2 empty
}

teardown_file() {
	cluster_stop
}

@test "--hosts replays as it ran, with the host that gave nothing" {
	local options=(--format csv --show 'traffic,link,errors') file=$BATS_TEST_TMPDIR/hosts.db live
	for host in gpu1 gpu2; do ROOT=$(host_root $host) add_port mlx5_0:1; done
	run -0 --separate-stderr on_caller ibtop --sysroot "$CLUSTER_SYSROOT" --launcher pdsh \
		--hosts 'gpu[1-2],empty' -o "$file" "${options[@]}" 0.5 4
	live=$output
	assert_contains "$live" gpu2,mlx5_0:1
	assert_contains "$live" silent
	run -0 --separate-stderr ibtop -f "$file" "${options[@]}"
	assert_equal "$output" "$live"
}
