#!/usr/bin/env bats
# Health, bursts, findings and processes on a real kernel: labhca, and soft RoCE with perftest.
# shellcheck disable=SC2016
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/lab

setup_file() { lab_start; }
teardown_file() { lab_stop; }

# For scripts in the machine: `await COMMAND...` retries for up to a minute.
# It sleeps without a process, since each one is costly there.
await='exec 8<> <(:); await() { local tries=0; until "$@" 2>/dev/null; do ((tries++ < 200)) || return; read -r -t 0.3 -u 8; done; }'

@test "errors and congestion by MAD and netlink, and for a user by sysfs" {
	lab "$await"'
		watch="ibtop -q mlx5_0 -i 0.3 --summary --columns symbol_errors,xmit_discards,cnp_sent,out_of_sequence,xmit_wait"
		labset mlx5_0:1 symbol=3 wait=2000000 np_cnp_sent=5
		$watch >root & setpriv --reuid=65534 $watch >user &
		await grep -q mlx5_0 root; await grep -q mlx5_0 user
		labset mlx5_0:1 symbol=1003 discards=2000 np_cnp_sent=3005 out_of_sequence=1000 packet_seq_err=3000
		has_rows() { local rows; mapfile rows <$1; ((${#rows[@]} >= $2)); }
		mapfile a <root; mapfile b <user; await has_rows root $((${#a[@]} + 3)); await has_rows user $((${#b[@]} + 3))
		kill %1 %2; wait %1 %2; cat root user'
	assert_status 0
	assert_equal "$(awk '$1 == "Average:" { printf "%.2f %.2f %.2f;", $4 / $3, $5 / $3, $6 / $3 }' <<<"$output")" '2.00 3.00 4.00;2.00 3.00 4.00;'
	assert_near "$(awk '$1 == "Average:" { print $7 }' <<<"$output" | median)" 2000000 15
}

@test "a group costs one query for each place that it is kept in, and none unless it is shown" {
	need_library MNL
	lab 'for groups in traffic traffic,link,pfc errors,congestion; do
			labqueries >/dev/null; ibtop -q mlx5_1 --show $groups 0.1 9 >/dev/null 2>&1; labqueries
		done'
	assert_matches "${lines[0]}" ' hw=0 resets=0$'
	assert_matches "${lines[1]}" ' hw=0 resets=0$'
	# Ten readings and ClassPortInfo. A busy host makes it miss some, and take others again.
	IFS='= ' read -r _ counters _ <<<"${lines[1]}"
	assert_between "$counters" 2 18
	IFS='= ' read -r _ counters _ _ _ hw _ <<<"${lines[2]}"
	assert_between "$hw" 1 10
	assert_between "$counters" $((2 * hw + 1)) $((3 * hw + 1))
}

@test "the command for a stuck counter clears it" {
	need perfquery
	lab 'labset mlx5_2:1 downed=999; show() { ibtop -q mlx5_2 --columns link_downed,symbol_errors -i 0.1 -t 30 2>err | grep -m 1 mlx5_2; }
		show; $(sed -n "s/.*: perfquery/perfquery/p" err) && show'
	assert_matches "${lines[0]}" ' - +0.00$'
	assert_matches "${lines[1]}" ' 0.00 +0.00$'
}

@test "bursts show at their peak, a steady port has none, and a slow one tells its pace" {
	lab 'labset mlx5_0:1 tx=50000000000 on_us=20000 period_us=200000; labset mlx5_1:1 tx=25000000000
		ibtop -q --burst 1 "mlx5_[01]" 1 2; labset mlx5_0:1 period_us=0 tx=0 wait=0'
	# A busy host slows the pace, and so lowers the peak; bench/health holds it to the full figure.
	assert_between "$(column_of mlx5_0:1 7 | median)" 7 13
	assert_between "$(column_of mlx5_0:1 8 | sort -g | tail -n 1)" 25 100.01
	assert_between "$(column_of mlx5_0:1 9 | sort -g | tail -n 1)" 0 13
	assert_equal "$(column_of mlx5_1:1 9 | sort -u)" 0.00
	# The peak is never below the mean, which a busy host can make a little vague.
	assert_equal "$(awk '$2 == "mlx5_1:1" && $8 > 50.01 && $8 > $7 + 0.01' <<<"$output")" ''
	lab 'labset mlx5_1:1 slow_us=20000; ibtop -q --burst 1 mlx5_1 0.5 2; labset mlx5_1:1 slow_us=0 tx=0'
	assert_matches "$stderr" 'mlx5_1:1 gives a new count only every [0-9]{2,}[0-9.]*ms'
}

@test "findings start and end, and a flap is counted once" {
	lab "$await"'
		for n in 0 1 2 3 4 5 6 7; do echo "mlx5_$n:1 reset=1 wait=0 tx=30000000000" >/sys/module/labhca/parameters/set; done
		ibtop -q -i 0.25 --findings --columns link_flaps >out 2>err &
		await grep -q mlx5_7 out; grep started err
		labset mlx5_3:1 lanes=1 tx=12000000000; labset mlx5_4:1 state=1 downed=1; labset mlx5_5:1 symbol=9 wait=90000000; labset mlx5_6:1 state=2
		for rule in slow_link rail_down rising_errors back_pressure no_subnet_manager; do await grep -q "started $rule" err; done
		labset mlx5_3:1 lanes=4; labset mlx5_4:1 state=4
		await grep -q "ended slow_link" err; await grep -q "started flap.*mlx5_4" err
		kill $!; wait $!; awk '\''$2 == "mlx5_4:1" && $3 > 0'\'' out; cat err >&2'
	assert_between ${#lines[@]} 0 1
	assert_contains "$stderr" 'at 100G NDR 1X; its like run at 400G NDR'
	assert_contains "$stderr" 'rail_down (fault): mlx5_4:1 is down'
	assert_contains "$stderr" 'mlx5_5:1 has rising errors: symbol_errors +9'
	assert_contains "$stderr" 'mlx5_5:1 is held back'
	assert_contains "$stderr" 'no_subnet_manager (fault): mlx5_6:1'
	assert_contains "$stderr" 'ended slow_link on mlx5_3:1'
	assert_contains "$stderr" 'mlx5_4:1 has flapped: its link went down 1 time.'
	assert_lacks "$stderr" mlx5_0
}

@test "soft RoCE: who holds perftest's QPs, with their job, as any user sees it" {
	need ib_write_bw
	need_library MNL
	lab_add_soft_roce
	lab "$await"'
		mount -t cgroup2 none /sys/fs/cgroup; job=/sys/fs/cgroup/slurmstepd.scope/job_4711/step_0; mkdir -p $job
		exec 7< <(setpriv --reuid=65534 ibtop -q --columns processes,qps,holders,retransmits,link_flaps rxe0 mlx5_0 -i 0.5 -t 110); watcher=$!
		show() { local row; while read -r -u 7 row; do [[ ! $row =~ $1.*\ 0.00$ ]] || break; done; echo "$row"; }
		show "mlx5_0:1 +0"
		(echo $BASHPID >$job/cgroup.procs; exec ib_write_bw -d rxe0 -x 1 -q 3 -s 64 --run_infinitely) >/dev/null & server=$!
		await grep -q :4853 /proc/net/tcp /proc/net/tcp6
		setpriv --reuid=65534 ib_write_bw -d rxe0 -x 1 -q 3 -s 64 -t 1 --run_infinitely 192.168.77.1 >/dev/null & client=$!
		show "rxe0:1 +2 +6"; kill -KILL $server $client; show "rxe0:1 +0"; kill $watcher; echo $server $client'
	read -r server client <<<"${lines[3]}"
	assert_matches "${lines[0]}" 'mlx5_0:1 +0 +0 +- '
	assert_matches "${lines[1]}" "rxe0:1 +2 +6 $server/root/ib_write_bw/3/job_4711,$client/nobody/ib_write_bw/3 +[0-9.]+ +0.00\$"
	assert_matches "${lines[2]}" 'rxe0:1 +0 +0 +- '
}
