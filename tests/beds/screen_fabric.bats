#!/usr/bin/env bats
# The Fabric screen on a simulated subnet.
load ../lib/common
load ../lib/tmux

teardown() {
	window_stop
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
