#!/usr/bin/env bats
# ping, bench and check --run on four hosts with two IP rails, through the real pdsh and sshd.
# ICMP and iperf3 are real; perftest and the GPU tools are stand-ins.
load ../lib/common
load ../lib/tree
load ../lib/cluster

setup_file() {
	need pdsh iperf3 nft tc jq
	need_library MNL JANSSON INIH
	cluster_start n1 n2 n3 n4
	for rail in 0 1; do
		on_caller ip link add "rail$rail" up type bridge
		for n in 1 2 3 4; do
			on_caller ip link add "r$rail-$n" up master "rail$rail" type veth peer name "eth$rail" netns "$(host_pid "n$n")"
			on_host "n$n" sh -c "ip link set eth$rail up; ip address add 10.10$rail.0.$n/24 dev eth$rail"
		done
	done
	cp "$SOURCE"/tests/standins/* "$CLUSTER/bin/"
	mv "$CLUSTER/bin/perftest" "$CLUSTER/bin/ib_write_bw"
}

teardown_file() {
	cluster_stop
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	RATES=$CLUSTER/bin/rates
	rm -rf "$RATES" "$CLUSTER"/hosts/*/root/* && mkdir "$RATES"
	for n in 1 2 3 4; do
		echo "n$n 10.100.0.$n 10.101.0.$n"
		for rail in 0 1; do ROOT=$(host_root "n$n") add_roce_port "mlx5_$rail:1" "eth$rail" 400000; done
	done >nodes_ip.txt
}

on_all() {
	run --separate-stderr on_caller ibtop "$@" --launcher pdsh --sysroot "$CLUSTER_SYSROOT" --hosts "${HOSTS:-n[1-4]}"
}

faults() {
	grep '^FAIL' <<<"$output" | cut -d';' -f1
}

@test "ping from every host names one fault for a dead port, and the host that can't be reached" {
	on_host n3 nft 'add table ip t; add chain ip t c { type filter hook input priority 0; }; add rule ip t c iif eth1 drop'
	HOSTS='n[1-4],n9' on_all ping
	on_host n3 nft delete table ip t
	assert_status 1
	assert_matches "$(faults)" $'^FAIL n3 rail 1: 6 links failed, 100% loss\nFAIL no result from n9: [^\n]*$'
	assert_matches "$output" $'n2 +ok +ok\nn3 +ok +FAIL\n'
	assert_contains "$output" '32 links: 26 ok, 6 failed, from 4 of 5 hosts'
	assert_equal "$(cat cluster_ping_check_log/*.csv | wc -l)" 33
}

@test "ping keeps all hosts together under --arp-rate" {
	on_all ping --arp-rate 20 --format json
	assert_status 0
	assert_between "$(jq 'select(.type == "summary").seconds' <<<"$output")" 1.4 600
}

@test "tcp finds the host and rail that a shaper slows down" {
	for n in 1 2 3 4; do
		for rail in 0 1; do
			on_host "n$n" tc qdisc replace dev "eth$rail" root tbf burst 32k latency 50ms rate "$([[ $n$rail == 21 ]] && echo 1 || echo 80)mbit"
		done
	done
	on_all bench tcp -D 1 --min 10Mb/s
	for n in 1 2 3 4; do on_host "n$n" sh -c 'tc qdisc del dev eth0 root; tc qdisc del dev eth1 root'; done
	assert_status 1
	assert_matches "$(faults)" '^FAIL n2: eth1 \(rail 1\): with known-good n3/eth1: 0.00[0-9]+ Gb/s, below 0.01 Gb/s$'
	assert_between "$(awk '$1 == 1 && $4 == "n1/eth0" && $5 == "n3/eth0" { print $6 }' <<<"$output")" 0.01 0.085
}

@test "perftest gets each host's device, GID and NUMA node, a port of its own, and the traffic class" {
	v4=0000:0000:0000:0000:0000:ffff:0a64:0001
	ROOT=$(host_root n3) port_put mlx5_0:1 'gid_attrs/types/0=IB/RoCE v1'
	ROOT=$(host_root n1) && export ROOT
	port_put mlx5_1:1 gids/2=$v4 'gid_attrs/types/2=IB/RoCE v1' gids/5=$v4 'gid_attrs/types/5=RoCE v2' gids/1=fe80:0000:0000:0000:0000:0000:0000:0001 'gid_attrs/types/1=RoCE v2'
	cpu=$(awk -F'[\t,-]' '/Cpus_allowed_list/ { print $2 }' /proc/$$/status)
	put sys/class/infiniband/mlx5_1/device/numa_node 1
	put sys/devices/system/node/node1/cpulist "$cpu"
	printf '[roce]\ntraffic_class = 160\n' >ini
	on_all bench write --config ini -b --min 30%
	assert_status 0
	assert_matches "$output" 'rail 1 +n2/mlx5_1:1 +n4/mlx5_1:1 +390.00 Gb/s +240.00 Gb/s +pass'
	assert_contains "$(<"$RATES/calls")" "n1 cpus=$cpu -p 18516 -d mlx5_1 -i 1 -c RC -F -x 5 --tclass=160 -D 5 -q 2 --report_gbits -b n3"
	assert_matches "$(<"$RATES/calls")" $'n3 [^ ]+ -p 18515 -d mlx5_0 [^\n]* -x 0 --tclass=160 [^\n]* -b\n'
}

@test "an unreliable write counts only what the receiver's counters saw" {
	HOSTS=n1,n2 on_all bench write --transport UC -d mlx5_0
	assert_status 1
	assert_contains "$(<"$RATES/calls")" '-c UC'
	assert_contains "$output" 'n1/mlx5_0:1 to n2/mlx5_0:1 (rail 0): 0.00 Gb/s, below 280.00 Gb/s; no known-good partner'
}

@test "a link that came up slow fails against the others' rate, and unreadable output is no pass" {
	ROOT=$(host_root n4) put sys/class/net/eth0/speed 100000
	echo 98 >"$RATES/n4-mlx5_0"
	echo garbage >"$RATES/n1-mlx5_1"
	on_all bench write
	assert_status 1
	assert_contains "$output" 'FAIL n4: mlx5_0:1 (rail 0): with known-good n1/mlx5_0:1: 98.00 Gb/s, below 280.00 Gb/s; its link runs at 100.00 Gb/s, most at 400.00 Gb/s'
	assert_contains "$output" "FAIL n1: mlx5_1:1 (rail 1): with known-good n4/mlx5_1:1: ib_write_bw on n1: its output has no table of results ('Completion with error at client')"
	assert_contains "$output" '; 2 faults'
}

@test "a port that is down is named, and the host left over gets a partner" {
	ROOT=$(host_root n2) take_down mlx5_0:1
	on_all bench write -d mlx5_0 --format json
	assert_status 1
	assert_equal "$(jq -r 'select(.type == "measurement") | "\(.round) \(.from) \(.to) \(.value)"' <<<"$output")" \
		$'1 n1/mlx5_0:1 n3/mlx5_0:1 390000000000\n2 n4/mlx5_0:1 n3/mlx5_0:1 390000000000'
	assert_equal "$(jq -r 'select(.status == "FAIL") | "\(.host) \(.found)"' <<<"$output")" 'n2 not tested: its state is down'
}

@test "an interrupt leaves no process on any host" {
	echo hang >"$RATES/n1-mlx5_0"
	exec_on_caller env --default-signal=INT ibtop bench write --launcher pdsh --sysroot "$CLUSTER_SYSROOT" --hosts n1,n2 >out 3>&- &
	is_hanging() { host_processes n1 | grep -q sleep; }
	PATIENCE=60 eventually is_hanging
	kill -INT $!
	wait $! || status=$?
	assert_status 130
	eventually hosts_are_idle n1 n2
}

@test "allreduce runs in groups, and GPU pairs are retried down to the host" {
	printf '%s\n' '[bench]' "allreduce_command = all_reduce_perf {slots} 'n2:8,n3:8,n4:8'" 'allreduce_min = 100GB/s' \
		"gpu_pair_command = all_reduce_perf {hosts}/{gpu} '*n3*/1'" 'gpu_pair_min = 100GB/s' >ini
	on_all bench allreduce --config ini --hosts-per-group 3 --gpus-per-host 8
	assert_matches "$output" 'n\[1-3\] +24 GPUs +180.00 GB/s'
	assert_equal "$(faults)" 'FAIL n[2-4]: 20.00 GB/s, below 100.00 GB/s'
	on_all bench p2p --config ini --gpus-per-host 2
	assert_equal "$(faults)" 'FAIL n3: GPU 1: with known-good n2/GPU1: 20.00 GB/s, below 100.00 GB/s'
}

@test "check --run loads the network only if no check fails, and gives one report" {
	results() { jq -r 'select(.check | startswith("run.")) | "\(.check) \(.status)"' <<<"$output" | sort -u | xargs; }
	echo 98 >"$RATES/n2-mlx5_1"
	HOSTS=n1,n2 on_all check --only port.state --run all --format json --verbose
	assert_status 2
	assert_equal "$(results)" 'run.allreduce SKIP run.p2p SKIP run.ping PASS run.write FAIL run.write PASS run.write SKIP'
	rm "$RATES/calls"
	ROOT=$(host_root n2) port_put mlx5_0:1 'state=1: DOWN' 'phys_state=3: Disabled' counters/port_rcv_data=99999999
	HOSTS='n[1-3]' on_all check --only port.state --run ping,write --format json
	assert_status 2
	assert_equal "$(results)" 'run.ping SKIP run.write SKIP'
	[[ ! -e $RATES/calls ]]
}
