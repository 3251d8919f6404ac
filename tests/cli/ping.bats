#!/usr/bin/env bats
# ibtop ping's options and host file. Each run has a network namespace of its own, with loopback only.
# shellcheck disable=SC2154
load ../lib/common

setup() {
	need unshare ip
	need_library MNL
	unshare -rn true || skip "can't make a network namespace"
	cd "$BATS_TEST_TMPDIR" || return
}

ping_alone() {
	run --separate-stderr unshare -rn sh -c 'ip link set lo up && exec ibtop ping "$@"' sh "$@"
}

@test "the script's flags work with one dash or two, and nodes_ip.txt is the default" {
	printf 'a1 127.0.0.2\na2 127.0.0.3\n' >nodes_ip.txt
	ping_alone -I lo
	assert_status 0
	assert_contains "$output" '2 links: 2 ok, 0 failed'
	mv nodes_ip.txt other
	for dashes in - --; do
		ping_alone "${dashes}hostfile" other "${dashes}fullmesh" -c 3 -t 2 -p 20 -I lo --log-dir "deep/er$dashes"
		assert_status 0
		assert_matches "$(sed -n 2p "deep/er$dashes"/*.csv)" ',0,,lo,127.0.0.1,a1,0,127.0.0.2,ok,3,3,0.00,[0-9.]+,[0-9.]+,[0-9.]+,[0-9.]+,'
	done
}

@test "a host that probes only itself has not passed" {
	echo 'me 127.0.0.1' >nodes_ip.txt
	ping_alone
	assert_status 1
	assert_contains "$output" 'No other host was probed'
}

@test "a file from a spreadsheet reads like a clean one" {
	printf '\xef\xbb\xbfRails of hall B\r\nHost,ip1,\r\n\r\n# spare\r\n"a1",\t127.0.0.2,\r\na2;127.0.0.3/8 # new\r\n,,\r\n' >hosts
	ping_alone -hostfile hosts -I lo
	assert_status 0
	assert_matches "$output" $'a1 +ok\na2 +ok\n'
}

@test "each bad row is reported with its line" {
	printf '%s\n' 'a1 127.0.0.2 127.0.1.2' 'a2 127.0.0.300 127.0.1.3' 'a3 127.0.0.2 127.0.1.4' 'a4 127.0.0.5' \
		'A1 127.0.0.6 127.0.1.6' 'a6,,127.0.1.7' >hosts
	ping_alone -hostfile hosts
	assert_status 1
	assert_contains "$stderr" "hosts: line 2: '127.0.0.300' is not an IP address"
	assert_contains "$stderr" 'line 3: duplicate address 127.0.0.2, first on line 1'
	assert_contains "$stderr" 'line 4: a4 has 1 address and other rows have 2'
	assert_contains "$stderr" 'line 5: duplicate host A1'
	assert_contains "$stderr" 'line 6: the cell for rail 0 is empty'
	[[ ! -e cluster_ping_check_log ]]
}

@test "a file that is missing, empty or UTF-16 is named with its cause" {
	ping_alone
	assert_contains "$stderr" "can't read nodes_ip.txt: No such file"
	: >nodes_ip.txt
	ping_alone
	assert_contains "$stderr" 'it lists no host'
	echo 'a1 127.0.0.2' | iconv -t UTF-16 >nodes_ip.txt
	ping_alone
	assert_status 1
	assert_contains "$stderr" 'UTF-16'
}

@test "bad options and interfaces are refused" {
	echo 'a1 127.0.0.2' >nodes_ip.txt
	for words in '-c 0' '-c 10001' '-t 0' '-p x' '127.0.0.2' '-I lo,lo'; do
		# shellcheck disable=SC2086
		ping_alone $words
		assert_status 2
	done
	ping_alone -I l0
	assert_contains "$stderr" 'there is no interface l0; did you mean lo?'
	ping_alone
	assert_contains "$stderr" 'no local rail'
}

@test "a log is never overwritten, and a name stays text in it" {
	echo '=cmd1 127.0.0.2' >nodes_ip.txt
	mkdir log
	for ((second = 0; second < 60; second++)); do
		printf -v stamp '%(%Y%m%d_%H%M%S)T' $((EPOCHSECONDS + second))
		echo old >"log/net_check_$stamp.csv"
	done
	ping_alone -I lo --log-dir log
	assert_status 0
	assert_equal "$(cat log/net_check_????????_??????.csv | uniq)" old
	assert_contains "$(cat log/*_2.csv)" ",'=cmd1,"
	ping_alone -I lo --log-dir nodes_ip.txt/log
	assert_status 1
	assert_contains "$stderr" '--log-dir'
}

@test "without ping sockets or raw ones it names the sysctl and the capability" {
	echo 'a1 127.0.0.2' >nodes_ip.txt
	run unshare -rn sh -c 'ip link set lo up && exec setpriv --bounding-set -net_raw ibtop ping -I lo'
	assert_status 1
	assert_contains "$output" net.ipv4.ping_group_range
	assert_contains "$output" CAP_NET_RAW
}
