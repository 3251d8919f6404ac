#!/usr/bin/env bats
# `ibtop check --hosts`, through the real pdsh and clush, against real sshd servers.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/cluster
load ../lib/tree

setup_file() {
	need pdsh clush
	cluster_start gpu01 gpu02 gpu03
	cluster_add_host locked -oAuthorizedKeysFile=none
	local host
	export ROOT
	for host in gpu0{1..3}; do
		ROOT=$(host_root "$host")
		add_port mlx5_0:1 'state=2: INIT'
		add_port mlx5_1:1 sm_lid=0x1
		put proc/sys/kernel/osrelease 6.8.0
	done
	take_down mlx5_1:1
	put sys/class/infiniband/mlx5_0/fw_ver 28.36.1010
	put sys/class/infiniband/mlx5_1/fw_ver 28.36.1010
}

teardown_file() {
	cluster_stop
}

check() {
	run --separate-stderr on_caller ibtop check --sysroot "$CLUSTER_SYSROOT" "$@"
}

@test "hosts are compared with the majority, and the same result is one line" {
	local launcher
	for launcher in pdsh clush; do
		check --hosts 'gpu[01-03],locked' --launcher $launcher --log-dir "$BATS_TEST_TMPDIR/$launcher"
		assert_status 2
		assert_matches "${lines[0]}" '^FAIL 4 hosts: 9 failures, 2 warnings'
		assert_contains "$output" 'FAIL cluster.reach locked host: ssh needs a password there'
		assert_contains "$output" 'FAIL port.state gpu[01-03] mlx5_0:1: init'
		assert_contains "$output" 'FAIL port.state gpu03 mlx5_1:1: down, but up on 2 of 2 other hosts'
		assert_contains "$output" 'gpu03 mlx5_core: 2 hosts have 28.39.1002; gpu03 has 28.36.1010'
		assert_equal "$(cd "$BATS_TEST_TMPDIR/$launcher"/check_* && echo ./*.facts)" './gpu01.facts ./gpu02.facts ./gpu03.facts'
	done
	eventually hosts_are_idle gpu0{1..3}
}

@test "the INI file's hosts, values and commands are the caller's alone" {
	need_library INIH JANSSON
	need jq
	cat >"$BATS_TEST_TMPDIR/site.ini" <<-'END'
		[cluster]
		hosts = gpu[01-03]
		[ports]
		rate = 800
		[commands]
		sdk = case $(hostname) in *2) echo "1.0 'old'" ;; *) echo 2.0 ;; esac
	END
	check --config "$BATS_TEST_TMPDIR/site.ini" --only port.rate,cluster.commands --format json
	assert_equal "$(jq -r '"\(.status) \(.host) \(.subject) \(.found)"' <<<"$output")" "FAIL gpu[01-03] mlx5_0:1 400G NDR
FAIL gpu[01-02] mlx5_1:1 400G NDR
WARN gpu02 sdk 2 hosts have 2.0; gpu02 has 1.0 'old'
PASS gpu[01,03] sdk 2 hosts have 2.0"
	run on_caller ibtop check --config "$BATS_TEST_TMPDIR/site.ini" --local --sysroot "$(host_root gpu01)" --only port.rate
	assert_equal "${lines[0]}" 'FAIL caller: 2 failures'
}

@test "a host that hangs fails, whichever checks were chosen, and the others are judged" {
	# shellcheck disable=SC2016
	check --hosts 'gpu[01-02]' --timeout 5 --only host.command --verbose --command 'x=[ $(hostname) = gpu01 ] || sleep 60'
	assert_status 2
	assert_contains "$output" 'FAIL cluster.reach gpu02 host: it did not answer in time'
	eventually hosts_are_idle gpu0{1..2}
}
