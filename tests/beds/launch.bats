#!/usr/bin/env bats
# One command on many hosts, through the real pdsh and clush, against real sshd servers.
load ../lib/common
load ../lib/cluster

setup_file() {
	need pdsh clush
	cluster_start gpu01 gpu02.rack7
	cluster_add_host locked -oAuthorizedKeysFile=none
	cluster_add_host closed -oPort=2222
	ssh-keygen -q -t ed25519 -N '' -f "$CLUSTER/other-key"
	sed "s|^HostKey .*|HostKey $CLUSTER/other-key|" "$CLUSTER/ssh/sshd_config" >"$CLUSTER/other-config"
	cluster_add_host stranger -f "$CLUSTER/other-config"
	cluster_add_host bare
	on_host bare mount --bind /dev/null "$(command -v launch)"
	echo "10.77.0.1 alias" >>"$CLUSTER/etc-hosts"
}

teardown_file() {
	cluster_stop
}

@test "arguments, payload, name, long lines and status come through as they are" {
	local text=$'a\'b "c" $(echo d) `echo e` %h %% !x \\ ; | =41 é\tz ' launcher host
	printf '%s\n' "$text" 'second line' >"$BATS_TEST_TMPDIR/payload"
	for launcher in pdsh clush; do
		# shellcheck disable=SC2016
		run on_caller launch --launcher $launcher --hosts alias,gpu02.rack7 --payload "$BATS_TEST_TMPDIR/payload" -- \
			sh -c 'printf "[%s]\n" "$1" "$2" $IBTOP_AGENT_HOST; sed "s/^/payload /" $IBTOP_AGENT_PAYLOAD
				yes é | head -n 100000 | tr -d "\n"; echo "ibtop: error: no luck" >&2; exit 3' sh "$text" ''
		assert_status 0
		for host in alias gpu02.rack7; do
			assert_equal "$(grep "^$host out" <<<"$output" | head -n 5)" \
				"$(printf "$host out %s\\n" "[$text]" '[]' "[$host]" "payload $text" 'payload second line')"
			assert_equal "$(grep "^$host out é" <<<"$output" | wc -c)" $((${#host} + 200006))
			assert_equal "$(grep "^$host " <<<"$output" | tail -n 1)" "$host exited 3 no luck"
		done
	done
}

@test "pdsh's exec module is not used, since it would run the command on the caller" {
	run on_caller env PDSH_RCMD_TYPE=exec launch --launcher pdsh --hosts gpu01 -- ip -o -4 address show mgmt0
	assert_contains "$output" 10.77.0.1/
}

@test "each kind of failure is told apart, and the other hosts go on" {
	for launcher in pdsh clush; do
		run on_caller launch --launcher $launcher --hosts gpu01,locked,closed,stranger,bare,nameless -- true
		assert_equal "$(cut -d ' ' -f 1,2 <<<"$output" | sort | xargs)" \
			'bare no_ibtop closed unreachable gpu01 exited locked needs_password nameless unreachable stranger host_key'
		assert_contains "$output" 'unreachable (connection refused)'
	done
}

@test "a payload too large for a command line goes through clush, and pdsh says so" {
	seq 100000 >"$BATS_TEST_TMPDIR/payload"
	# shellcheck disable=SC2016
	local command=(--hosts gpu01 --payload "$BATS_TEST_TMPDIR/payload" -- sh -c 'cksum <$IBTOP_AGENT_PAYLOAD')
	run on_caller launch --launcher clush "${command[@]}"
	assert_equal "${lines[0]}" "gpu01 out $(cksum <"$BATS_TEST_TMPDIR/payload")"
	run on_caller launch --launcher pdsh "${command[@]}"
	assert_status 1
	assert_contains "$output" 'use --launcher clush'
	seq 16000 >"$BATS_TEST_TMPDIR/payload"
	run on_caller launch --launcher pdsh "${command[@]}"
	assert_equal "${lines[0]}" "gpu01 out $(cksum <"$BATS_TEST_TMPDIR/payload")"
}

@test "at the deadline, even a command that ignores SIGTERM is ended" {
	run on_caller launch --hosts gpu01 --timeout 1 -- sh -c 'trap "" TERM; sleep 600'
	assert_contains "$output" 'gpu01 timed_out'
	eventually hosts_are_idle gpu01
}

@test "after SIGINT or kill -9 nothing is left, not even a silent process in a session of its own" {
	local launcher signal log=$BATS_TEST_TMPDIR/log
	for launcher in pdsh clush; do
		for signal in INT KILL; do
			: >"$log"
			exec_on_caller launch --launcher $launcher --hosts gpu01 -- sh -c 'setsid sleep 600 & echo ready; sleep 600' >"$log" 2>&1 3>&- &
			eventually grep ready "$log"
			assert_contains "$(host_processes gpu01)" sleep
			kill -$signal $!
			wait $! || true
			eventually hosts_are_idle gpu01
			eventually bash -c "! pgrep --ns $(<"$CLUSTER/caller.pid") --nslist net 'ssh|pdsh|clush'"
		done
	done
}
