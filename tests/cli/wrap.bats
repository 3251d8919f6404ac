#!/usr/bin/env bats
# shellcheck disable=SC2016,SC2154
load ../lib/common
load ../lib/tree
load ../lib/export

setup() { use_tree; }
teardown() { stop_background; }

@test "the command has stdin, stdout and the status; the report is on stderr" {
	run -7 --separate-stderr ibtop --sysroot "$ROOT" -- bash -c \
		'cat; set_counter port_xmit_data 786432; set_counter symbol_error 12; exit 7' <<<hello
	assert_equal "$output" hello
	assert_contains "$stderr" "the ports', not the process's"
	assert_matches "$stderr" 'mlx5_0:1 +0 B +3\.0 MB .* symbol_errors 12'
	assert_matches "$stderr" $'\n! mlx5_0:1'
}

@test "bytes that could not all be counted are marked as a lower bound" {
	set_counter port_xmit_data 900
	run -0 --separate-stderr ibtop --sysroot "$ROOT" -i 0.02 --textfile now -q --summary -- bash -c '
		until grep -q ifutil_ratio now; do sleep 0.02; done; set_counter port_xmit_data 100'
	assert_matches "$stderr" 'mlx5_0:1 +>= 0 B +>= 0 B'
	assert_matches "$output" 'Total: +mlx5_0:1 .* or more'
}

@test "no new errors are claimed only where they are counted, and --burst adds its columns" {
	add_port mlx5_1:1
	add_port mlx5_2:1 counters/symbol_error=0 counters/link_downed=N/A
	run -0 ibtop --sysroot "$ROOT" --burst 1 -- true
	assert_equal "$(awk '/^mlx5/ { print $NF }' <<<"$output" | xargs)" 'none - -'
	assert_matches "$output" '%peak +%busy +new errors'
}

@test "a stream that is asked for shares stdout" {
	run -0 --separate-stderr ibtop --sysroot "$ROOT" -q -- echo hello
	assert_contains "$output" hello
	assert_contains "$output" mlx5_0:1
}

@test "the command runs without an adapter, and when ibtop fails" {
	mkdir empty
	run -5 --separate-stderr ibtop --sysroot empty -- sh -c 'echo ran; exit 5'
	assert_equal "$output" ran
	assert_contains "$stderr" 'no RDMA device'
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --textfile missing/x.prom -- echo ran
	assert_equal "$output" ran
	run -6 bash -c 'ibtop --sysroot "$ROOT" --format csv -- sh -c "sleep 0.1; exit 6" >/dev/full'
	assert_contains "$output" "can't write"
}

@test "bad usage runs nothing" {
	run -2 ibtop --sysroot "$ROOT" --alert 'ifutl > 1' -- touch ran
	[[ ! -e ran ]]
	run -2 ibtop --sysroot "$ROOT" --
}

@test "the status is a shell's, whatever alert fired" {
	run -127 ibtop --sysroot "$ROOT" -- ./absent
	run -126 ibtop --sysroot "$ROOT" -- "$ROOT"
	run -137 ibtop --sysroot "$ROOT" -- sh -c 'kill -9 $$'
	run -0 ibtop --sysroot "$ROOT" --alert 'state == up' -- true
	assert_contains "$output" 'alert firing'
}

@test "sampling that ends early is said to, and the command goes on" {
	background ibtop --sysroot "$ROOT" --format csv --summary 0.02 1 -- sh -c 'until grep -q ^mean out; do sleep 0.02; done; exit 4'
	await
	assert_status 4
	assert_contains "$(<err)" 'cover only the first'
}

@test "signals reach the command, which decides" {
	background ibtop --sysroot "$ROOT" -- bash -c \
		'trap "echo USR1" USR1; trap "echo HUP" HUP; trap "exit 9" TERM; echo ready; while sleep 0.02; do :; done'
	eventually has_lines out 1
	kill -USR1 "$pid"
	eventually grep -q USR1 out
	kill -TERM "$pid"
	await
	assert_status 9
	assert_contains "$(<err)" mlx5_0:1
}

@test "Ctrl-C reaches the command once, and the report follows" {
	need script
	mkfifo keys
	echo 'trap "echo INT >>log" INT; touch ready; until [[ -e done ]]; do sleep 0.02; done; exit 8' >job
	exec 8<>keys
	background sh -c 'exec env --default-signal=INT script -qec "exec ibtop --sysroot root -- bash job" /dev/null <keys'
	eventually test -e ready
	printf '\3' >&8
	eventually test -s log
	touch 'done'
	await
	assert_status 8
	assert_equal "$(<log)" INT
	assert_contains "$(<out)" mlx5_0:1
}

@test "the command inherits no descriptor and no blocked signal" {
	local probe='ls /proc/$$/fd; exec grep ^SigBlk /proc/self/status'
	assert_equal "$(ibtop --sysroot "$ROOT" --textfile now -- sh -c "$probe")" "$(sh -c "$probe")"
}
