#!/usr/bin/env bats
# ping under the default neighbour table, and bench with real perftest over soft RoCE.
# shellcheck disable=SC2016,SC2154
load ../lib/common
load ../lib/lab

setup_file() {
	need ib_write_bw
	need_library MNL
	lab_start
	lab_add_soft_roce
	lab_call 'set -e; ip address add 192.168.77.2/24 dev v1; sysctl -qw net.ipv4.conf.all.accept_local=1
		rdma link add rxe1 type rxe netdev v1'
	# The far side answers for all of 10.100.0.0/17. Entries age fast, so that the test is short.
	lab_call 'set -e; unshare --net sleep infinity </dev/null >/dev/null 2>&1 &
		until [[ $(readlink /proc/$!/ns/net) != "$(readlink /proc/$$/ns/net)" ]]; do sleep 0.1; done
		ip link add eth0 up type veth peer name eth0 netns $!; ip address add 10.100.255.1/16 dev eth0
		printf "%s\n" "link set lo up" "link set eth0 up" "address add 10.100.255.2/16 dev eth0" \
			"route add local 10.100.0.0/17 dev lo" | nsenter -t $! -n ip -batch -
		ip ntable change name arp_cache dev eth0 base_reachable 1000 delay_probe 500
		echo 0 65534 >/proc/sys/net/ipv4/ping_group_range'
}

teardown_file() {
	lab_stop
}

# ping_many COUNT [WRAPPER...]: then prints the table's limit, its peak, its overflows and what is left.
ping_many() {
	lab 'for ((i = 0; i < '"$1"'; i++)); do echo "n$i 10.100.$((i / 250)).$((i % 250 + 1))"; done >nodes_ip.txt
		chmod 777 .; exec 8<> <(:); peak=0 full=0
		'"${*:2}"' ibtop ping -I eth0 -t 10 >report &
		while kill -0 $! 2>/dev/null; do
			{ read -r && read -r entries _; } </proc/net/stat/arp_cache
			peak=$((16#$entries > peak ? 16#$entries : peak)); read -r -t 0.1 -u 8
		done
		while read -ra field; do [[ ${field[0]} == entries ]] || full=$((full + 16#${field[12]})); done </proc/net/stat/arp_cache
		echo "$(</proc/sys/net/ipv4/neigh/default/gc_thresh3) $peak $full $(ip -4 neigh show dev eth0 | wc -l)"
		tail -n 2 report'
	read -r limit peak overflows left <<<"${lines[0]}"
	assert_equal "$limit" 1024
	assert_equal "$overflows" 0
	assert_contains "$output" "$1 links: $1 ok"
}

@test "with the privilege, ping removes its entries and never fills the table" {
	ping_many 2112
	assert_between "$peak" 0 768
	assert_between "$left" 0 2 # the far side's own ARP requests make one
	assert_equal "$stderr" ''
}

@test "without it, ping keeps to the table's pace, and says how long and which sysctl" {
	ping_many 1100 setpriv --reuid=65534 --regid=65534 --clear-groups
	assert_between "$peak" 700 896
	assert_matches "$stderr" 'this will take about [0-9]+s: 1100 addresses .* sysctl -w net.ipv4.neigh.default.gc_thresh2=[0-9]+ net.ipv4.neigh.default.gc_thresh3='
}

@test "real perftest: write passes between two ports at a rate that soft RoCE reaches, and read fails at 70% of the link" {
	lab 'ibtop bench write -d "rxe*" -D 2 -s 4096 -q 1 --tclass 160 --timeout 100 --min 0.01Mb/s'
	assert_status 0
	assert_matches "$output" 'rxe0:1 +[^ ]*/rxe1:1 +[0-9.e-]+ Gb/s +1e-05 Gb/s +pass +- +- +[^-]'
	lab 'ibtop bench read -d rxe0 -D 1 -s 4096 -q 1 -b --timeout 100'
	assert_status 1
	assert_matches "$output" 'FAIL .*rxe0:1.* Gb/s, below 14.00 Gb/s'
}

@test "real perftest: latency by size over UD" {
	lab 'ibtop bench latency -d rxe0 --transport UD --all-sizes -n 5 --max 10s --timeout 100'
	assert_status 0
	assert_matches "$output" $'\n +2 +[0-9.]+ us +\\|#*\n.*\n +1024 +[0-9.]+ us +\\|#*\n'
}

@test "a busy port is refused; forced, its counters and new errors stand beside perftest's complaint" {
	lab 'labset mlx5_1:1 rx=25000000000; ibtop bench write -d "mlx5_[01]"'
	assert_status 1
	assert_matches "$stderr" 'already busy: [^ ]*/mlx5_1:1 \((19|20)[0-9.]+ Gb/s\).*--force'
	lab 'printf "#!/bin/sh\nlabset mlx5_1:1 symbol=7; echo \"<3>mlx5_core: a test error\" >/dev/kmsg; sleep 1; exec $(command -v ib_write_bw) \"\$@\"\n" >ib_write_bw
		chmod +x ib_write_bw; PATH=$PWD:$PATH ibtop bench write -d "mlx5_[01]" --force --timeout 100'
	assert_status 1
	assert_matches "$output" 'ERROR +- +(19|20)[0-9.]+ Gb/s .*mlx5_1:1: symbol[a-z_]* \+7'
	assert_contains "$output" '  | IB device mlx5_1 not found'
	assert_contains "$output" 'kernel log: mlx5_core: a test error'
}
