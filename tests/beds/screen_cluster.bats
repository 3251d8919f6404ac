#!/usr/bin/env bats
# The screens of a cluster: on a simulated subnet, and on hosts in network namespaces.
load ../lib/common
load ../lib/cluster
load ../lib/tmux
load ../lib/tree

teardown() {
	window_stop
	cluster_stop
}

@test "--fabric opens on its links, and groups, maps and opens them" {
	need_library IBNETDISC
	need ibsim opensm
	cd "$BATS_TEST_TMPDIR"
	window_start 120x36 "HOSTS=8 NARROW=node007-mlx5_3 $SOURCE/tests/beds/fabric/run ibtop --fabric -i 0.5"
	PATIENCE=60 shows '5 Fabric' 'END +OTHER END' 'links up'
	press / node007-mlx5_3 Enter
	shows 'node007-mlx5_3:1 +leaf04:7 +up +25G (EDR )?1X' '1 of [0-9]+'
	press o
	shows 'leaf04:1 +node001-mlx5_3:1' 'leaf04:33 +spine'
	press Escape
	shows '1 of [0-9]+'
	press g
	shows 'SWITCH +UP' 'spine01 +[0-9]+/[0-9]+'
	press g g
	shows 'HOST( +[0-7]){8}' 'node008( +(<1|[0-9]+)){8}'
	press q
	assert_ended 0
}

@test "--hosts opens on the map, with a host that can't be reached" {
	local host
	need_library JANSSON
	need pdsh
	cluster_start gpu1 gpu2
	for host in gpu1 gpu2; do
		ROOT=$(host_root $host) add_port mlx5_0:1
		ROOT=$(host_root $host) add_port mlx5_1:1
	done
	ROOT=$(host_root gpu2) take_down mlx5_1:1
	window_start 100x24 ". '$SOURCE/tests/lib/cluster.bash'
		exec_on_caller ibtop --hosts 'gpu[1-3]' --launcher pdsh --sysroot '$CLUSTER_SYSROOT' -i 0.2"
	PATIENCE=60 shows '5 Hosts' 'gpu1 +0 +0$' 'gpu2 +0 down$' 'gpu3 silent'
	press j Enter
	shows 'gpu2/mlx5_0:1 +up +400G' 'gpu2/mlx5_1:1 +down'
	press q
	assert_ended 0
}
