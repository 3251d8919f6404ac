#!/usr/bin/env bats
# Errors, congestion, GPUs and findings in the stream, on small sysfs trees.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree
load ../lib/pci_tree
load ../lib/watch

setup() { ROOT=$BATS_TEST_TMPDIR/root; }
teardown() { watch_teardown; }

once() { run --separate-stderr ibtop --sysroot "$ROOT" -q "$@" 0.05 1; }
values_of() { awk -v row="$1" '$2 == row { $1 = $2 = ""; print substr($0, 3); exit }' <<<"$output"; }

# grows COLUMNS FILE=GROWTH...: the files of x:1 grow, and its packets by a million. Sets $growth to
# the columns' growth, from their mean rates over that of the packets.
grows() {
	local setting before=() after=()
	for setting in "${@:2}"; do
		before+=("${setting%=*}=3") after+=("${setting%=*}=$((3 + ${setting#*=}))")
	done
	port_put x:1 "${before[@]}"
	watch_start -i 0.05 --summary --columns "rx_packets,$1"
	watch_change port_put x:1 "${after[@]}" counters/port_rcv_packets=1000000
	watch_stop
	assert_status 0
	growth=$(awk '$1 == "Average:" && $2 == "x:1" {
		for (i = 4; i <= NF; i++) printf "%s%s", (i > 4 ? " " : ""), $i == "-" ? "-" : sprintf("%.0f", $i / $3 * 1e6) }' <<<"$output")
}

# family 'CNP_SENT CNP_HANDLED ECN DISCARDS OUT_OF_SEQUENCE TIMEOUTS RETRANSMITS' NAME=GROWTH...
family() {
	local names=("${@:2}")
	rm -rf "$ROOT" "$BATS_TEST_TMPDIR/out"
	add_roce_port x:1 eth0 100000
	grows cnp_sent,cnp_handled,ecn_marked,discards,out_of_sequence,timeouts,retransmits "${names[@]/#/hw_counters/}"
	assert_equal "$growth" "$1"
}

@test "each InfiniBand error counter and PortXmitWait goes to its own column" {
	add_port x:1
	grows symbol_errors,link_recoveries,link_downed,rcv_errors,remote_physical_errors,switch_relay_errors,xmit_discards,xmit_constraint_errors,rcv_constraint_errors,link_integrity_errors,buffer_overruns,vl15_dropped,link_flaps,xmit_wait \
		counters/{symbol_error=1,link_error_recovery=2,link_downed=3,port_rcv_errors=4,port_rcv_remote_physical_errors=5} \
		counters/{port_rcv_switch_relay_errors=6,port_xmit_discards=7,port_xmit_constraint_errors=8,port_rcv_constraint_errors=9} \
		counters/{local_link_integrity_errors=10,excessive_buffer_overrun_errors=11,VL15_dropped=12,port_xmit_wait=1000000}
	assert_equal "$growth" '1 2 3 4 5 6 7 8 9 10 11 12 3 1000000'
}

@test "each driver's counters, and a dash for those that it lacks" {
	family '1 2 3 4 11 7 17' np_cnp_sent=1 rp_cnp_handled=2 np_ecn_marked_roce_packets=3 out_of_buffer=4 out_of_sequence=5 \
		packet_seq_err=6 local_ack_timeout_err=7 roce_adp_retrans=8 rnr_nak_retry_err=9 duplicate_request=50
	family '1 2 3 4 11 7 -' tx_cnp_pkts=1 rx_cnp_pkts=2 rx_ecn_marked_pkts=3 rx_roce_discards=4 oos_drop_count=5 seq_err_naks_rcvd=6 to_retransmits=7
	family '- - - 1 - 2 3' rx_drops=1 retrans_timeout_events=2 retrans_pkts=3
	family '1 2 3 - - 4 -' tx_rdma_cnp_pkts=1 rx_rdma_cnp_pkts=2 rx_rdma_ecn_pkts=3 tx_rdma_ack_timeout=4
	family '1 2 3 9 - - 6' cnpSent=1 cnpHandled=2 RxECNMrkd=3 ip4InDiscards=4 ip6InDiscards=5 tcpRetransSegs=6
	family '- 1 - - 2 3 -' received_cnps=1 responder_oos=2 requester_timeout=3
	family '- - - - 3 - 3' out_of_seq_request=1 rcvd_seq_err=2 completer_retry_err=3
	assert_contains "$stderr" 'the device has no such counter'
}

@test "a RoCE port has no InfiniBand errors, and flaps with its carrier" {
	add_roce_port x:1 eth0 100000
	put sys/class/net/eth0/carrier_down_count 3
	grows symbol_errors,link_flaps counters/symbol_error=0 ../../../../net/eth0/carrier_down_count=2
	assert_equal "$growth" '- 2'
}

@test "a stuck or unreadable counter is a dash with its reason, and hides no other" {
	add_port x:1 counters/{symbol_error=65535,link_downed=0,port_rcv_errors='N/A (no PMA)'} \
		hw_counters/{out_of_sequence=4,packet_seq_err=oops,out_of_buffer=1}
	once --columns symbol_errors,link_downed,rcv_errors,out_of_sequence,discards
	assert_equal "$(values_of x:1)" '- 0.00 - - 0.00'
	assert_contains "$stderr" 'perfquery -C x -P 1 -R 7 1 0x1'
	assert_contains "$stderr" 'holds no number'
}

@test "--show takes each group, in the order given; the default has seven fields" {
	pci_add_port x:1 pci0000:10/0000:10:01.0/0000:11:00.0
	once
	assert_equal "$(wc -w <<<"${lines[0]}")" 7
	once --show link,traffic
	assert_equal "$(values_of x:1)" 'up 400.0 504.1 0 0 0.00 0.00 0.00'
	once --show traffic,errors,congestion,pfc,gpu,processes
	assert_status 0
	assert_matches "${lines[0]}" '%ifutil +symerr/s .* wait/s .* rxpfc0/s .* txpfc7/s +%gpu .* nearest +procs +qps +holders$'
	assert_equal "$(wc -w <<<"${lines[1]}")" "$(wc -w <<<"${lines[0]}")"
	assert_contains "$stderr" 'no GPU was found'
	assert_contains "$stderr" "a tree for --sysroot doesn't hold them"
	once --show gpu
	assert_status 1
	assert_contains "$stderr" 'no GPU was found'
}

@test "every name and heading that --columns help lists is a column" {
	add_port x:1
	all=$(ibtop --columns help | awk 'NR > 1 { print $1 }' | paste -sd,)
	once --burst 5 --columns "$all"
	assert_status 0
	assert_equal "$(values_of iface)" "$(ibtop --columns help | awk 'NR > 1 { print $2 }' | paste -sd' ')"
}

@test "--burst adds the two last columns" {
	add_port x:1
	once --burst 5
	assert_matches "${lines[0]}" '%ifutil +%peak +%busy$'
	assert_equal "$(values_of x:1)" '0 0 0.00 0.00 0.00 0.00 0.00'
}

@test "--findings reports a start and an end on stderr, and leaves stdout alone" {
	for n in 0 1 2; do pci_add_port "x$n:1" "pci0000:10/0000:10:0$n.0/0000:1$((n + 1)):00.0"; done
	once --findings
	assert_equal "$stderr" ''
	pci_put 0000:11:00.0 current_link_width=8
	take_down x2:1
	watch_start -i 0.1 --findings
	port_put x2:1 'state=4: ACTIVE' 'rate=400 Gb/sec (4X NDR)'
	eventually grep -q ended "$ERR"
	watch_stop
	assert_matches "$stderr" 'started rail_down \(fault\): x2:1 is down while 2 like it are up.*started slow_slot \(warning\): x0:1.* 252 of its 400 Gb/s.*0000:11:00.0.*ended rail_down on x2:1 after'
	assert_equal "$(awk '{ print NF }' <<<"$output" | sort -u)" 7
}

@test "a Socket Direct adapter's two slots add up, and a card's two functions don't" {
	local half=current_link_width=8 device
	pci_add_port a0:1 pci0000:10/0000:10:01.0/0000:11:00.0 $half
	pci_add_port a1:1 pci0000:90/0000:90:01.0/0000:91:00.0 $half
	pci_add_port b0:1 pci0000:20/0000:20:01.0/0000:21:00.0 $half
	pci_add_port b1:1 pci0000:20/0000:20:01.0/0000:21:00.1 $half
	for device in a0 a1 b0 b1; do
		echo "0002:c903:0000:000${device:0:1}" >"$ROOT/sys/class/infiniband/$device/sys_image_guid"
	done
	once --findings --columns pcie_rate
	assert_equal "$(values_of a1:1 | cut -d. -f1) $(values_of b1:1 | cut -d. -f1)" '504 252'
	assert_equal "$(grep -o 'slow_slot (warning): ..' <<<"$stderr" | cut -d ' ' -f 3 | xargs)" 'b0 b1'
}

@test "amdgpu's files, other makers, no BMC chip, and the nearest port" {
	switch=pci0000:10/0000:10:01.0/0000:11:00.0
	pci_add_port near:1 $switch/0000:12:01.0/0000:14:00.0
	port_put near:2 link_layer=InfiniBand
	pci_add_port far:1 pci0000:90/0000:90:01.0/0000:91:00.0 numa_node=1
	pci_add pci0000:00/0000:00:1c.0/0000:02:00.0 030000 1a03:2000 ast
	pci_add $switch/0000:12:00.0/0000:13:00.0 120000 1002:74a1 amdgpu gpu_busy_percent=88 mem_info_vram_used=1073741824 \
		mem_info_vram_total=4294967296 hwmon/hwmon3/{power1_input=375000000,power1_cap=750000000,temp2_input=61000} \
		ras/umc_err_count=$'ue: 2\nce: 9' 'ras/gpu_vram_bad_pages=0x00000001 : 0x00001000 : P'
	pci_add $switch/0000:12:02.0/0000:1a:00.0 030000 1002:73bf amdgpu gpu_busy_percent=1 hwmon/hwmon4/{power1_average=9000000,temp1_input=30000}
	pci_add pci0000:a0/0000:a0:01.0/0000:a1:00.0 038000 8086:0bd5 i915 numa_node=1
	pci_add pci0000:a0/0000:a0:02.0/0000:a2:00.0 030200 10de:2330 nvidia numa_node=1
	NVML_MOCK_LOG=$ROOT/loaded LD_LIBRARY_PATH=$IBTOP_BUILD/tests/tools once --show gpu
	assert_line_count 5
	assert_equal "$(values_of gpu0)" '88.00 1024 4096 375.0 50.00 61 - - 1 - - 2 near:1'
	assert_equal "$(values_of gpu1)" '1.00 - - 9.0 - 30 - - - - - - near:1'
	assert_equal "$(values_of gpu2)" '- - - - - - - - - - - - far:1'
	assert_contains "$stderr" "gpu3: "
	[[ ! -e $ROOT/loaded ]]
}

# with_nvml ARGUMENT...: ibtop takes the tree's /sys for the host's, and the mock for NVML.
with_nvml() {
	# shellcheck disable=SC2016
	run --separate-stderr unshare -rm sh -c 'mount --bind "$0/sys/class" /sys/class && mount --bind "$0/sys/bus" /sys/bus &&
		mount --bind "$0/sys/devices" /sys/devices && exec timeout -s KILL 20 ibtop -q --source sysfs "$@" 0.1 2' "$ROOT" "$@"
}

@test "NVML, through a mock: values, faults, a lost GPU, and no load unless it is shown" {
	unshare -rm true || skip 'needs user namespaces'
	export NVML_MOCK_LOG=$ROOT/loaded LD_LIBRARY_PATH=$IBTOP_BUILD/tests/tools
	pci_add_port x:1 pci0000:10/0000:10:00.0/0000:1f:00.0
	for bus in 11 12 13 14; do pci_add "pci0000:10/0000:10:$bus.0/0000:$bus:00.0" 030200 10de:2330 nvidia; done
	with_nvml
	assert_status 0
	[[ ! -e $ROOT/loaded ]]
	with_nvml --show gpu --findings
	[[ -e $ROOT/loaded ]]
	assert_equal "$(values_of gpu0)" '97.00 60000 81920 525.0 75.00 63 3.00 4.00 - 0 0 0 x:1'
	assert_equal "$(values_of gpu1)" '97.00 61000 81920 525.0 75.00 63 3.00 4.00 1 1 0 2 x:1'
	assert_equal "$(values_of gpu2)" '- - - - - - - - - - - - x:1'
	assert_contains "$stderr" 'gpu_lost (fault): gpu2 has fallen off the bus'
	assert_contains "$stderr" 'gpu1 has had 2 uncorrectable memory errors'
	assert_matches "$stderr" "gpu3: [^:]*: NVML doesn't offer this GPU"
	NVML_MOCK_INIT=18 with_nvml --show gpu
	assert_contains "$stderr" 'NVML and the loaded driver differ in version'
}

@test "a GPU that hangs inside NVML holds up neither the ports nor the end of the run" {
	unshare -rm true || skip 'needs user namespaces'
	export NVML_MOCK_HANG=1 LD_LIBRARY_PATH=$IBTOP_BUILD/tests/tools
	pci_add_port x:1 pci0000:10/0000:10:00.0/0000:1f:00.0
	pci_add pci0000:10/0000:10:11.0/0000:11:00.0 030200 10de:2330 nvidia
	with_nvml --columns tx_bytes,gpu_util
	assert_status 0
	assert_equal "$(values_of x:1)" '0.00 -'
}
