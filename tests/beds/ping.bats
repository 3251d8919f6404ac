#!/usr/bin/env bats
# ibtop ping with real ICMP on the rails bed.
# shellcheck disable=SC2016
load ../lib/common
load ../lib/tree

setup() {
	need_root
	need ip nft tc setpriv
	need_library MNL
	cd "$BATS_TEST_TMPDIR" || return
	export NODES=6
}

# on_rails SCRIPT: in it, `probe` is ibtop ping on the bed's hosts, and `there` runs on their side.
on_rails() {
	run --separate-stderr "$SOURCE/tests/beds/rails/run" bash -ec '
		probe() { ibtop ping -hostfile "$HOSTFILE" --log-dir log "$@"; }
		there() { ip netns exec "$THERE" "$@"; }
		drop() { there nft "add table $1 t; add chain $1 t c { type filter hook input priority 0; }; add rule $1 t c $2 drop"; }
		'"$1"
}

# logged ADDRESS: status, sent, received and loss.
logged() {
	awk -F, -v ip="$1" '$8 == ip { print $9, $10, $11, $12 }' log/*.csv
}

@test "a full mesh of 264 hosts passes, and leaves only the entries that were there" {
	NODES=264 on_rails 'ip neigh add 10.100.0.2 dev eth0 nud stale lladdr "$(there cat /sys/class/net/eth0/address)"
		probe -fullmesh; ip -4 neigh >entries'
	assert_status 0
	assert_matches "${lines[4]}" '^3 .* eth3 +up +10.103.255.1$'
	assert_contains "$output" '16896 links: 16896 ok, 0 failed'
	assert_equal "$(cat log/*.csv | wc -l)" 16897
	assert_equal "$(cut -d' ' -f1 entries)" 10.100.0.2
}

@test "failed links are grouped into a host, a host's rail, a whole rail and a local port" {
	DEAD="2:3 $(echo 4:{0..7})" on_rails 'drop ip "ip daddr 10.105.0.0/16"; ip link set eth6 down; probe'
	assert_status 1
	assert_equal "$(grep '^FAIL' <<<"$output" | cut -d';' -f1)" "\
FAIL $HOSTNAME local port of rail 6 (eth6): 6 links failed, 100% loss: the local interface is down
FAIL whole rail 5: 6 links failed, 100% loss
FAIL host node004: 6 links failed, 100% loss
FAIL node002 rail 3: 1 link failed, 100% loss"
	assert_matches "$output" 'node002 +ok +ok +ok +FAIL +ok +FAIL +FAIL +ok'
	assert_lacks "$output" $'\e'
	assert_contains "$(cat log/*.csv)" 'node002,3,10.103.0.3,failed,1,0,100.00,,,,,'
}

@test "loss made by nftables is counted exactly, and JSON agrees" {
	need_library JANSSON
	need jq
	on_rails 'drop ip "ip daddr 10.101.0.4 numgen inc mod 4 == 1"; probe -c 20 -t 0.5 --format json'
	assert_status 1
	assert_equal "$(logged 10.101.0.4)" 'failed 20 15 25.00'
	assert_equal "$(jq -c 'select(.status == "failed") | [.target_host, .loss_percent, .min_ms <= .max_ms]' <<<"$output")" '["node003",25,true]'
	assert_equal "$(jq -c 'select(.type == "cause") | [.cause, .host, .rail]' <<<"$output")" '["host_rail","node003",1]'
	assert_equal "$(jq -c 'select(.type == "summary") | [.passed, .ok, .failed]' <<<"$output")" '[false,47,1]'
}

@test "a lost first ARP request, or a first packet dropped on the way, is no loss and adds no time" {
	on_rails 'drop arp "arp daddr ip 10.100.0.2 numgen inc mod 1000 == 0"
		drop ip "ip daddr 10.101.0.2 numgen inc mod 1000 == 0"
		ip ntable change name arp_cache dev eth0 retrans 600; probe -t 3'
	assert_status 0
	assert_between "$(awk -F, '$8 == "10.100.0.2" { print $15 }' log/*.csv)" 0 290
}

@test "a full queue on this host is no loss" {
	NODES=100 on_rails 'tc qdisc add dev eth0 root tbf rate 1mbit burst 1600 limit 1000
		mac=$(there cat /sys/class/net/eth0/address)
		awk -v mac="$mac" "{ print \"neigh add\", \$2, \"dev eth0 lladdr\", mac }" "$HOSTFILE" | ip -batch -
		ip ntable change name arp_cache dev eth0 retrans 100
		there ip neigh add 10.100.255.1 dev eth0 lladdr "$(</sys/class/net/eth0/address)"
		probe -I eth0 -c 3; tc -s qdisc show dev eth0'
	assert_status 0
	assert_contains "$output" '100 links: 100 ok'
	assert_matches "$output" 'dropped [1-9]'
}

@test "thousands of probes that wait for ARP neither block nor fail the live ones, on either socket" {
	for setup in true 'sysctl -qw net.ipv4.ping_group_range="1 0"'; do
		on_rails "$setup"'
			for i in {1..150}; do echo "dead$i 10.100.9.$i"; done >hosts; cut -d" " -f1,2 "$HOSTFILE" >>hosts
			setpriv --bounding-set -net_admin ibtop ping -hostfile hosts --log-dir log -c 100'
		assert_status 1
		assert_contains "$output" '156 links: 6 ok, 150 failed, in'
	done
}

@test "a reply that a full receive buffer dropped is no loss" {
	need ping
	DEAD=1:0 on_rails 'sysctl -qw net.ipv4.ping_group_range="1 0"
		ip ntable change name arp_cache dev eth0 retrans 100 mcast_probes 1000
		setpriv --bounding-set -net_admin ibtop ping -hostfile "$HOSTFILE" -I eth0 --log-dir log -t 4 &
		until [[ -n $(ip neigh show 10.100.0.2) ]]; do sleep 0.05; done
		sleep 0.5; kill -STOP $! # after its second probe
		until awk "NR > 1 && \$NF > 0 { full = 1 } END { exit !full }" /proc/net/raw; do ping -qfc 6000 10.100.0.3 >/dev/null; done
		there ip address add 10.100.0.2/16 dev eth0
		until [[ $(ip neigh show 10.100.0.2) == *lladdr* ]]; do sleep 0.05; done
		kill -CONT $!; wait $!'
	assert_status 0
	assert_equal "$(logged 10.100.0.2)" 'ok 1 1 0.00'
}

@test "a management interface doesn't shift the rails, and RDMA devices are listed" {
	ROOT=$PWD/root add_roce_port mlx5_2:1 eth2 400000
	on_rails 'ip link add ens0 up type veth peer name peer0; ip addr add 192.168.9.1/24 dev ens0
		awk "{ print \$1, \$4, \$2 }" "$HOSTFILE" >hosts; probe -hostfile hosts
		echo "me 10.102.255.1 10.100.255.1" >>hosts; probe -hostfile hosts -fullmesh --sysroot root'
	assert_status 0
	assert_matches "$output" $'\n0 [^\n]* eth2 [^\n]*\n1 [^\n]* eth0 '
	assert_matches "$output" $'\n0 +mlx5_2:1 +[^ ]+ +up +[^ ]+ +eth2 '
	assert_contains "$output" '26 links: 26 ok'
	assert_matches "$output" 'me +self +self'
}

@test "IPv6 works, and its entries are removed too" {
	on_rails 'sysctl -qw net.ipv6.conf.eth0.accept_dad=0; ip addr add fd00::1/64 dev eth0 nodad
		there ip addr add fd00::2/64 dev eth0 nodad; printf "a1 FD00::2\na2 fd00::3\n" >hosts
		until [[ -z $(ip addr show dev eth0 tentative; there ip addr show dev eth0 tentative) ]]; do sleep 0.1; done
		probe -hostfile hosts || ip -6 neigh show dev eth0 nud all >entries'
	assert_equal "$(logged fd00::2), $(logged fd00::3)" 'ok 1 1 0.00, failed 1 0 100.00'
	assert_lacks "$(<entries)" 'fd00::'
	assert_lacks "$(<entries)" 'ff02::1:ff00:3'
}

@test "a terminal gets progress and colour" {
	need script
	DEAD=1:0 on_rails 'TERM=xterm script -qec "ibtop ping -hostfile $HOSTFILE --log-dir log" /dev/null'
	assert_status 1
	assert_matches "$output" '[0-9]+ of 48 links'
	assert_contains "$output" $'\e[32mok'
	assert_contains "$output" $'\e[1;31mFAIL'
}

@test "an interrupt leaves links untested, not failed, and no entries" {
	DEAD=1:0 on_rails 'ibtop ping -hostfile "$HOSTFILE" --log-dir log -t 100 &
		until [[ -n $(ip neigh show 10.100.0.2) ]]; do sleep 0.05; done
		kill $!; wait $! || echo "status $?"; ip -4 neigh >entries'
	assert_matches "$output" '0 failed, [0-9]+ untested \(interrupted\).*status 130'
	assert_equal "$(logged 10.100.0.2)" 'untested   '
	assert_equal "$(<entries)" ''
}
