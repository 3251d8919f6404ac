#!/usr/bin/env bats
# Each adapter family's counters, and each kind of link, on small sysfs trees.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree
load ../lib/watch

setup() { ROOT=$BATS_TEST_TMPDIR/root; }
teardown() { watch_teardown; }

# family DRIVER FOLDER RX_BYTES TX_BYTES RX_PACKETS TX_PACKETS: a port whose files grow by
# 1e9, 4e9, 1e6 and 2e6. Sets $rx_bytes, $tx_bytes and $tx_over_rx_packets from the summary.
family() {
	add_bare_port x:1 "$1" "$2/$3=5" "$2/$4=6" "$2/$5=7" "$2/$6=8" "${@:7}"
	watch_start -i 0.05 --summary
	watch_change port_put x:1 "$2/$3=1000000005" "$2/$4=4000000006" "$2/$5=1000007" "$2/$6=2000008"
	watch_stop
	assert_status 0
	read -r rx_bytes tx_bytes < <(awk '$1 == "Total:" { print $4, $9 }' <<<"$output")
	assert_near "$(awk '$1 == "Average:" { print $4 / $3 }' <<<"$output")" 2 0.1
}

assert_bytes_per_unit() {
	assert_equal "$rx_bytes $tx_bytes" "$(($1 * 1000000000)) $(($1 * 4000000000))"
}

@test "mlx5 counts words" {
	family mlx5_core counters port_rcv_data port_xmit_data port_rcv_packets port_xmit_packets
	assert_bytes_per_unit 4
}

@test "old MLNX_OFED's wide counters are preferred to its stuck narrow ones" {
	family mlx4_core counters_ext port_{rcv,xmit}_data_64 port_{rcv,xmit}_packets_64 \
		counters/port_{rcv,xmit}_{data,packets}=4294967295
	assert_bytes_per_unit 4
}

@test "hfi1 counts flits" {
	family hfi1 counters port_rcv_data port_xmit_data port_rcv_packets port_xmit_packets
	assert_bytes_per_unit 8
}

@test "efa" {
	family efa hw_counters rx_bytes tx_bytes rx_pkts tx_pkts link_layer=Unknown hw_counters/lifespan=10
	assert_bytes_per_unit 1
}

@test "bnxt_re, whose PMA files don't work" {
	family bnxt_en hw_counters rx_bytes tx_bytes rx_pkts tx_pkts link_layer=Ethernet \
		counters/port_{rcv,xmit}_{data,packets}='N/A (no PMA)'
	assert_bytes_per_unit 1
}

@test "mana" {
	family mana hw_counters rx_bytes tx_bytes rx_packets tx_packets link_layer=Ethernet
	assert_bytes_per_unit 1
}

@test "irdma's IPv4 counters" {
	family ice hw_counters ip4{In,Out}Octets ip4{In,Out}Pkts hw_counters/ip6{In,Out}{Octets,Pkts}=99
	assert_bytes_per_unit 1
}

@test "irdma's IPv6 counters" {
	family ice hw_counters ip6{In,Out}Octets ip6{In,Out}Pkts hw_counters/ip4{In,Out}{Octets,Pkts}=99
	assert_bytes_per_unit 1
}

@test "erdma" {
	family erdma hw_counters {rx,tx}_bytes_cnt {rx,tx}_packets_cnt
	assert_bytes_per_unit 1
}

@test "erdma with its vendor's driver" {
	family erdma hw_counters hw_{rx,tx}_bytes_cnt hw_{rx,tx}_packets_cnt
	assert_bytes_per_unit 1
}

@test "ionic" {
	family ionic hw_counters {rx,tx}_rdma_ucast_bytes {rx,tx}_rdma_ucast_pkts
	assert_bytes_per_unit 1
}

@test "a newer rxe" {
	family rxe hw_counters {rcvd,sent}_bytes {rcvd,sent}_pkts
	assert_bytes_per_unit 1
}

@test "an older rxe has packets, and unknown bytes with their reason once" {
	add_bare_port rxe0:1 rxe hw_counters/{rcvd,sent}_pkts=5
	run -0 --separate-stderr ibtop --sysroot "$ROOT" 0.05 3
	assert_matches "${lines[1]}" 'rxe0:1 +0 +0 +- +- +-$'
	assert_equal "$stderr" 'ibtop: warning: rxe0:1: rxMB/s, txMB/s, %ifutil unknown: the device has no such counter'
}

link_rate() {
	run -0 --separate-stderr ibtop --sysroot "$ROOT" --columns link_rate --no-header "$1" 0.01 1
	assert_equal "$(column_of "$1" 3)" "$2"
}

@test "InfiniBand's rate is after line coding, and Ethernet's is the netdev's" {
	add_port qdr:1 'rate=40 Gb/sec (4X QDR)'
	add_roce_port roce:1 eth0 25000 'rate=40 Gb/sec (4X QDR)'
	add_roce_port blind:1 eth1 -1 'rate=40 Gb/sec (4X QDR)'
	link_rate qdr:1 32.0
	link_rate roce:1 25.0
	link_rate blind:1 40.0
}

@test "a RoCE bond carries what its members in use do" {
	add_roce_port mlx5_bond_0:1 bond0 200000 'rate=200 Gb/sec (4X HDR)'
	put sys/class/net/bond0/bonding/slaves 'eth0 eth1'
	put sys/class/net/bond0/bonding/mode '802.3ad 4'
	for member in eth0 eth1; do
		put sys/class/net/$member/speed 200000
		put sys/class/net/$member/bonding_slave/mii_status up
		put sys/class/net/$member/bonding_slave/state active
		ln -s ../bond0 "$ROOT/sys/class/net/$member/master"
	done
	link_rate mlx5_bond_0:1 400.0
	port_put mlx5_bond_0:1 gid_attrs/ndevs/0=eth0
	link_rate mlx5_bond_0:1 400.0
	put sys/class/net/eth1/bonding_slave/state backup
	link_rate mlx5_bond_0:1 200.0
	put sys/class/net/eth1/bonding_slave/state active
	put sys/class/net/eth1/bonding_slave/mii_status down
	link_rate mlx5_bond_0:1 200.0
}

@test "an unreadable rate leaves only %ifutil unknown" {
	add_port a:1 'rate=0 GB/sec'
	run -0 --separate-stderr ibtop --sysroot "$ROOT" 0.02 2
	assert_matches "${lines[1]}" '0.00 +0.00 +-$'
	assert_contains "$stderr" "%ifutil unknown: the link's rate can't be read"
}

@test "a stuck or unreadable counter is unknown, and a row with nothing known is left out" {
	add_port a:1 counters/port_xmit_data=4294967295
	add_port b:1 counters/port_{rcv,xmit}_{data,packets}='N/A (no PMA)'
	run -0 --separate-stderr ibtop --sysroot "$ROOT" 0.02 3
	assert_line_count 4
	assert_matches "${lines[3]}" 'a:1 +0 +0 +0.00 +- +-$'
	assert_equal "$(grep -c 'a:1: .*stuck at its maximum' <<<"$stderr") $(grep -c 'b:1: .*holds no number' <<<"$stderr")" '1 1'
	run -1 --separate-stderr ibtop --sysroot "$ROOT" b 0.02 2
	assert_contains "$stderr" 'nothing was measured'
}

@test "a reset gives no rate and one message" {
	add_port a:1 counters/port_xmit_data=900000000000
	watch_start -i 0.05
	watch_change port_put a:1 counters/port_xmit_data=5
	watch_stop
	assert_equal "$(column_of a:1 6 | sort -u | xargs)" '- 0.00'
	assert_equal "$stderr" 'ibtop: warning: a:1: txMB/s, %ifutil unknown: another tool reset the counters'
}

@test "a 64-bit wrap gives the bytes that passed" {
	add_port a:1 counters/port_xmit_data=18446744073709551000
	watch_start -i 0.05 --summary
	watch_change port_put a:1 counters/port_xmit_data=384
	watch_stop
	assert_contains "$output" 'tx 4000 B '
	assert_equal "$stderr" ''
}

@test "devices that appear, vanish and return are followed without a spike" {
	add_port a:1
	add_port b:1
	watch_start -i 0.05
	watch_change rm -r "$ROOT/sys/class/infiniband/b"
	eventually grep -q 'b:1: .*gone' "$ERR"
	watch_change add_port b:1 counters/port_xmit_data=900000000000
	add_port c:1
	eventually grep -q c:1 "$OUT"
	watch_stop
	assert_contains "$(tail -n 3 <<<"$output")" b:1
	assert_equal "$(column_of b:1 6 | grep -vx -- - | sort -u)" 0.00
}

@test "a container without counters gets one message, at once" {
	add_bare_port a:1 mlx5_core
	add_bare_port b:1 mlx5_core
	run -1 --separate-stderr ibtop --sysroot "$ROOT" -q
	assert_equal "$output" ''
	assert_matches "$stderr" '^ibtop: error: a:1, b:1: .*container.*--network=host[^'$'\n'']*$'
}

@test "counters that only root may read get one message" {
	need_root
	ROOT=$(mktemp -d /tmp/ibtop.XXXXXX)
	add_port a:1
	cp "$IBTOP_BUILD/ibtop" "$ROOT"
	chmod 755 "$ROOT"
	chmod 600 "$ROOT/$(port_path a:1)"/counters/*
	run --separate-stderr setpriv --reuid=65534 "$ROOT/ibtop" --sysroot "$ROOT" -q
	rm -r "$ROOT"
	assert_status 1
	assert_equal "$stderr" 'ibtop: error: a:1: values unknown: no permission to read the counters in sysfs; run as root'
}

@test "NVSwitch's management functions are left out in silence" {
	add_port a:1
	add_port b:1 counters/port_{rcv,xmit}_{data,packets}=''
	printf '\x82\x10\0Adapter V0 MLX:MN=MLNX:SMDL=SW_MNG' >"$ROOT/sys/class/infiniband/b/device/vpd"
	run -0 --separate-stderr ibtop --sysroot "$ROOT" 0.02 2
	assert_equal "$stderr" ''
	assert_line_count 3
}
