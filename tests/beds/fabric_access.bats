#!/usr/bin/env bats
# --fabric on a real kernel's umad devices, whose adapters answer no subnet management packets.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/lab

setup_file() {
	need_library IBNETDISC
	lab_start
}
teardown_file() { lab_stop; }

@test "without permission for umad it says so, and points to --hosts" {
	lab 'setpriv --reuid=65534 ibtop --fabric'
	assert_status 1
	assert_matches "$stderr" '^ibtop: error: .* mlx5_0:1: no permission .*run as root; .*--hosts[^'$'\n'']*$'
}

@test "a port that answers no SMPs is one error, without libibnetdisc's own" {
	lab 'labset mlx5_0:1 state=1; timeout 60 ibtop --fabric'
	assert_status 1
	assert_matches "$stderr" '^ibtop: error: .*mlx5_1:1.*(subnet management packets|SMPs).*--hosts[^'$'\n'']*$'
}
