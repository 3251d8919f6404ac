#!/usr/bin/env bats
# --fabric against ibsim and OpenSM.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/fabric

teardown() {
	fabric_stop
}

set_counter() {
	simctl "PerformanceSet \"${1%:*}\"[${1#*:}] $2"
}

# surge PORT FIELD PATTERN: adds 800 MB until the stream shows it. A busy machine can fail to time one.
surge() {
	words=$((${words:-0} + 200000000))
	set_counter "$1" "PortCountersExtended.$2=$words"
	PATIENCE=2 eventually grep -qE "$1 +$3" out
}

lid_of() {
	on_fabric ibnetdiscover -p | awk -v name="'$1'" '$1 == "CA" && $(NF - 3) == name { print $2 }'
}

@test "each link is one row, as ibnetdiscover has them, and a healthy run is quiet" {
	fabric_start
	run -0 --separate-stderr on_fabric ibtop --fabric --no-header --columns state,link_rate --findings 0.1 1
	assert_equal "$stderr" ""
	assert_equal "$(awk '{ print $2, $3, $4 }' <<<"$output" | sort)" "$(on_fabric ibnetdiscover -p | tr -d "'" |
		awk '$(NF - 2) == "-" && ($1 == "CA" || $(NF - 1) ~ /^spine/) { print $(NF - 3) ":" $3, "up 100.0" }' | sort)"
	assert_line_count 288
}

@test "rx and tx are as the named end sees them; --top and --sort rank them" {
	fabric_start
	fabric_watch --top 2 --sort tx_bytes
	eventually surge node003-mlx5_3:1 PortXmitData '[0-9]+ +[0-9]+ +0\.0[0-9] +[0-9]{3,}\.'
	fabric_unwatch
	assert_equal "$(awk '{ print $1 }' out | uniq -c | awk '{ print $1 }' | sort -u)" 2
	assert_equal "$(awk '$6 > 100 { print NR % 2 }' out | sort -u)" 1

	fabric_watch --top 1
	eventually surge leaf02:40 PortRcvData '[0-9]+ +[0-9]+ +[0-9]{3,}\.[0-9]+ +0\.'
}

@test "both ends' errors add up, in a recording too" {
	need_library SQLITE
	fabric_start
	fabric_watch --columns state,symbol_errors --findings -o run.db
	set_counter node003-mlx5_3:1 PortCounters.SymbolErrorCounter=30
	set_counter leaf04:3 PortCounters.SymbolErrorCounter=12
	eventually grep -q 'node003-mlx5_3:1 (to leaf04:3) has rising errors' out err
	settles node003-mlx5_3:1 'up 0.00'
	fabric_unwatch
	run -0 ibtop -f run.db --columns symbol_errors --summary --format text
	assert_contains "$output" "node003-mlx5_3:1 (to leaf04:3) has rising errors: symbol_errors +42 "
}

@test "the counters above zero at the start are those that ibqueryerrors lists" {
	need ibqueryerrors
	fabric_start
	set_counter node002-mlx5_1:1 PortCounters.SymbolErrorCounter=65535
	set_counter node002-mlx5_1:1 PortCounters.PortRcvErrors=4
	set_counter leaf02:2 PortCounters.LinkDownedCounter=3
	set_counter leaf05:20 PortCounters.LinkErrorRecoveryCounter=2
	set_counter spine01:2 PortCounters.PortXmitDiscards=77
	set_counter spine02:4 PortCounters.PortXmitWait=123456
	set_counter leaf08:64 PortCounters.VL15Dropped=9
	run -0 --separate-stderr on_fabric ibtop --fabric --show errors 0.01 1
	ours=$(awk '$1 == "Existing:" { for (i = 3; i <= NF; i++) print $2, $i }' <<<"$output" | sort)
	theirs=$( (on_fabric ibqueryerrors --skip-sl || true) | awk -F '[][]' '
		/^Errors for/ { split($0, part, "\""); node = part[2] }
		match($0, /port [0-9]+:/) { port = substr($0, RSTART + 5, RLENGTH - 6)
			for (i = 2; i < NF; i += 2) { split($i, word, " "); print node ":" port, word[1] "=" word[3] } }' | sort)
	assert_equal "$ours" "$theirs"
	assert_contains "$ours" "leaf05:20 LinkErrorRecoveryCounter=2"
	assert_equal "$(wc -l <<<"$ours")" 7

	run -0 --separate-stderr on_fabric ibtop --fabric --show errors --format csv 0.01 1
	assert_lacks "$output" LinkDownedCounter
	assert_contains "$stderr" "existing: leaf02:2 LinkDownedCounter=3"
}

@test "names come from descriptions or the map, as one word, and equal ones are told apart" {
	fabric_start 'EDIT=/^Hca.*node002-mlx5_0/s/$/ # "gpu2 HCA-1"/; /^Hca.*node00[34]-mlx5_0/s/$/ # "localhost mlx5_0"/'
	printf '# racks\n0x200001 "rack 2; top"\r\n' >names
	run -0 on_fabric ibtop --fabric --node-name-map names --columns state 0.01 1
	assert_equal "$(awk '{ print NF }' <<<"$output" | sort -u)" 3
	assert_contains "$output" " gpu2_HCA-1:1 "
	assert_contains "$output" " rack_2;_top:33 "
	assert_lacks "$output" leaf02
	assert_contains "$output" " localhost_mlx5_0@0x0000000000100020:1 "
	assert_contains "$output" " localhost_mlx5_0@0x0000000000100030:1 "
}

@test "infiniband-diags' own map is the default" {
	need_root
	fabric_start
	mkdir -p etc/rdma
	echo '0x200000 "first"' >etc/rdma/ib-node-name-map
	unshare -m mount -t overlay none -o "lowerdir=$PWD/etc:/etc" /etc || skip "no overlay mounts here"
	run -0 on_fabric unshare -m sh -c "mount -t overlay none -o lowerdir=$PWD/etc:/etc /etc &&
		ibtop --fabric --columns state 0.01 1 && ibswitches"
	assert_contains "$output" " first:33 "
	assert_contains "$output" '"first" base port'
}

@test "links that go and come are followed, and findings name them" {
	fabric_start
	fabric_watch --columns state,tx_bytes --findings
	simctl 'Unlink "node003-mlx5_3"[1]'
	simctl 'Unlink "leaf02"[40]'
	settles node003-mlx5_3:1 'down -'
	settles leaf02:40 'down -'
	eventually grep -q 'node003-mlx5_3:1 (to leaf04:3) went away' out err
	simctl 'ReLink "node003-mlx5_3"[1]'
	settles node003-mlx5_3:1 'init -'
	simsm
	settles node003-mlx5_3:1 'up 0.00'
	assert_lacks "$(grep -v sim_connect err)" ibwarn
}

@test "a link that is new, or cabled elsewhere, is picked up without a restart" {
	fabric_start
	simctl 'Unlink "node003-mlx5_3"[1]'
	fabric_watch --columns state,symbol_errors --findings --all
	assert_lacks "$(cat out)" node003-mlx5_3
	simctl 'Unlink "node002-mlx5_3"[1]'
	simctl 'Link "node003-mlx5_3"[1] "leaf04"[2]'
	simctl 'Link "node002-mlx5_3"[1] "leaf07"[20]'
	settles node003-mlx5_3:1 init
	settles node002-mlx5_3:1 init
	simsm
	settles node003-mlx5_3:1 'up 0.00'
	settles node002-mlx5_3:1 'up 0.00'
	set_counter leaf04:2 PortCounters.SymbolErrorCounter=5
	eventually grep -q 'node003-mlx5_3:1 (to leaf04:2) has rising errors: symbol_errors +5 ' out err
	assert_equal "$(cat out err | grep -c 'node002.*rising')" 0
}

@test "swapped LIDs never put one port's counters under another's name" {
	need ibnetdiscover
	fabric_start
	set_counter node003-mlx5_3:1 PortCountersExtended.PortXmitData=900000000
	first=$(lid_of node002-mlx5_3) second=$(lid_of node003-mlx5_3)
	fabric_watch --columns tx_bytes,state
	# Between two sweeps, so that no silence gives the change away.
	kill -STOP "$watcher"
	simctl "Baselid \"node002-mlx5_3\"[1] $second"
	simctl "Baselid \"node003-mlx5_3\"[1] $first"
	rm "$OSM_CACHE_DIR/guid2lid"
	simsm
	kill -CONT "$watcher"
	assert_equal "$(lid_of node002-mlx5_3)" "$second"
	eventually grep -q 'node002-mlx5_3:1.* unknown' err
	eventually grep -qE 'node002-mlx5_3:1 +- +silent' out
	settles node002-mlx5_3:1 '0.00 up'
	settles node003-mlx5_3:1 '0.00 up'
	eventually surge node002-mlx5_3:1 PortXmitData '[0-9]{2,}\.'
	assert_equal "$(awk '$2 ~ /node00[23]-mlx5_3/ && $3 > 1 { print $2 }' out | sort -u)" node002-mlx5_3:1
}

@test "nodes that don't answer show as silent, and libibnetdisc's complaints stay unseen" {
	fabric_start
	simctl 'Error "node002-mlx5_1" 100'
	fabric_watch --columns state,tx_bytes
	simctl 'Error "node003-mlx5_3" 100'
	settles node003-mlx5_3:1 'silent -'
	settles leaf02:2 silent
	settles node003-mlx5_2:1 'up 0.00'
	simctl 'Error "node002-mlx5_1" 0'
	simctl 'Error "node003-mlx5_3" 0'
	settles node003-mlx5_3:1 'up 0.00'
	settles node002-mlx5_1:1 'up 0.00'
	assert_contains "$(cat err)" "node003-mlx5_3:1: txMB/s unknown: the node doesn't answer"
	assert_equal "$(grep -v -e '^ibtop: ' -e sim_connect err)" ""
}

@test "a switch that dies takes its links with it, and brings them back" {
	fabric_start
	fabric_watch --columns state,tx_bytes
	simctl 'Unlink "leaf03"'
	settles leaf03:33 'down -'
	settles node002-mlx5_2:1 'gone -'
	simctl 'ReLink "leaf03"'
	simsm
	settles node002-mlx5_2:1 'up 0.00'
	settles leaf03:33 'up [0-9]'
}

@test "a simulator that stalls is not flooded" {
	fabric_start HOSTS=16
	fabric_watch --columns state,symbol_errors --top 1 --sort state
	kill -STOP "$SIM_PID"
	sleep 0.5
	kill -CONT "$SIM_PID"
	simctl 'Unlink "node003-mlx5_3"[1]'
	settles node003-mlx5_3:1 down
	assert_lacks "$(cat out)" silent
}

@test "a narrow link is the only finding" {
	fabric_start NARROW=node002-mlx5_3
	run -0 --separate-stderr on_fabric ibtop --fabric --findings --format none --columns state 0.1 2
	assert_equal "$(wc -l <<<"$output$stderr")" 1
	assert_contains "$output$stderr" "node002-mlx5_3:1 (to leaf04:2) is degraded: it runs at 25G EDR 1X, and its like at 100G EDR"
}

@test "a long discovery shows progress, and the screen then samples every 5 s" {
	need tmux
	need_library INIH
	fabric_start
	mkfifo config
	tmux -S tmux.socket -f /dev/null new -d -x 120 -y 30 \
		"LD_PRELOAD=$SIM_SHIM exec ibtop --fabric --config config" 3>&-
	watcher=$(tmux -S tmux.socket display -p '#{pane_pid}')
	screen_has() { assert_contains "$(tmux -S tmux.socket capture-pane -p)" "$1"; }
	# ibtop reads its configuration after it has found its port, and before discovery.
	kill -STOP "$SIM_PID" >config
	eventually screen_has "Discovering the fabric from ibsim0:1"
	[[ ! -e /proc/self/io ]] || screen_has " queries in "
	kill -CONT "$SIM_PID"
	eventually screen_has "every 5s"
	eventually screen_has node001
}
