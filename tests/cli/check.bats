#!/usr/bin/env bats
# `ibtop check` on sysfs trees. tests/unit/check_rules.c has each rule's cases.
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/tree
load ../lib/pci_tree
load ../lib/node

setup_file() {
	ROOT=$BATS_FILE_TMPDIR/ib
	# In a plain shell: bats's traps make each command slow.
	bash -ec "ROOT=$ROOT; for lib in tree pci_tree node; do . $SOURCE/tests/lib/\$lib.bash; done
		add_node gpu1 2; cp -a $ROOT $ROOT/../roce; ROOT=$ROOT/../roce; make_roce 0; make_roce 1"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	ROOT=$PWD/root
	cp -a "$BATS_FILE_TMPDIR/$([[ $BATS_TEST_DESCRIPTION == *RoCE* ]] && echo roce || echo ib)" root
}

check() {
	run --separate-stderr ibtop check --sysroot "$ROOT" "$@"
}

# results STATUS: "CHECK SUBJECT" of each, on one line.
results() {
	awk -v status="$1" 'NR > 1 && $1 == status { sub(/:$/, "", $3); printf "%s%s %s", n++ ? ", " : "", $2, $3 }' <<<"$output"
}

@test "a healthy host passes in three lines, and --verbose shows each pass" {
	need_library PCI
	check
	assert_status 0
	assert_equal "$output" 'PASS gpu1: 58 passed

PASS advice 4, gpu 12, host 6, log 3, pcie 22, port 11 (--verbose shows them)'
	check --verbose
	assert_line_count 59
	assert_contains "$output" 'PASS pcie.read_request mlx5_1 (0000:14:00.0): 4096'
}

@test "problems come first, each with its fix, and the worst sets the exit status" {
	put etc/tuned/active_profile balanced
	check
	assert_status 0
	port_put mlx5_1:1 counters/link_downed=255
	check
	assert_status 1
	assert_contains "$output" 'WARN port.errors mlx5_1:1: link_downed 255 (stuck'
	port_put mlx5_0:1 'rate=100 Gb/sec (1X NDR)'
	check --only port,tuned
	assert_status 2
	assert_equal "${lines[0]}" 'FAIL gpu1: 1 failure, 1 warning, 1 piece of advice, 9 passed'
	assert_equal "${lines[1]}" 'FAIL port.rate mlx5_0:1: 100G NDR 1X'
	assert_equal "${lines[2]}" '     expected: 400G NDR, as its like have'
	assert_contains "${lines[3]}" 'fix: ibportstate -C mlx5_0 -P 1 -D 0 1 reset'
}

@test "no false alarm: a second port, an idle VF, a management port, IPoIB down, ACS in a guest" {
	add_port mlx5_0:2 && take_down mlx5_0:2
	add_port mlx5_9:1 && take_down mlx5_9:1 && mkdir root/sys/class/infiniband/mlx5_9/device/physfn
	add_roce_port mlx5_8:1 eno1 25000
	add_port smi0:1 'state=2: INIT'
	add_port mlx5_7:1 'state=2: INIT' 'rate=100 Gb/sec (2X HDR)' && put sys/class/infiniband/mlx5_7/device/vpd SMDL=SW_MNG
	port_put mlx5_1:1 gid_attrs/ndevs/0=ib1 && put sys/class/net/ib1/operstate down
	pci_config 0000:02:00.0 2910 000d 001d
	put proc/cpuinfo $'processor\t: 0\nflags\t\t: fpu hypervisor'
	check
	assert_status 0
	port_put mlx5_0:2 counters/port_xmit_data=1
	check
	assert_equal "$(results FAIL)" 'port.state mlx5_0:2'
}

@test "PCIe and GPU faults are read from sysfs and configuration space" {
	need_library PCI
	pci_config 0000:02:00.0 2910 000d 001d
	pci_config 0000:10:01.0 2910 000d 001d
	pci_put 0000:03:00.0 'current_link_speed=2.5 GT/s PCIe'
	pci_put 0000:14:00.0 current_link_width=8
	printf '\xff%.0s' {1..64} >root/sys/bus/pci/devices/0000:13:00.0/config
	put sys/kernel/iommu_groups/7/type DMA-FQ
	ln -s "$ROOT/sys/kernel/iommu_groups/7" root/sys/bus/pci/devices/0000:04:00.0/iommu_group
	pci_add pci0000:50/0000:50:00.0 020700 15b3:1021 none
	put proc/irq/100/effective_affinity_list 4-7
	check
	assert_equal "$(results FAIL)" 'gpu.bus gpu1, pcie.acs 0000:02:00.0, pcie.link mlx5_1'
	assert_equal "$(results WARN)" 'host.modules host, pcie.bandwidth mlx5_1, pcie.iommu mlx5_0'
	assert_equal "$(results NOTE)" 'advice.interrupts mlx5_0'
}

@test "a Socket Direct adapter's two slots carry its port's rate" {
	pci_put 0000:04:00.0 {current,max}_link_width=8
	pci_put 0000:14:00.0 {current,max}_link_width=8
	check -v
	assert_matches "$output" 'NOTE pcie.bandwidth mlx5_0 [^ ]* 252 Gb/s through Gen5 x8'
	echo 0002:c903:0000:0001 | tee root/sys/class/infiniband/mlx5_{0,1}/sys_image_guid >/dev/null
	check -v
	assert_matches "$output" 'PASS pcie.bandwidth mlx5_0 [^ ]* 504 Gb/s through two slots of Gen5 x8'
}

@test "setpci takes the printed fixes, and they mend what was found" {
	need_library PCI INIH
	need setpci
	pci_config 0000:02:00.0 2910 000d 001d
	pci_config 0000:04:00.0 1910 000f 0000
	printf '[pcie]\nmax_read_request = 4096\n' >site.ini
	check --config site.ini
	assert_equal "$(results FAIL)" 'pcie.acs 0000:02:00.0, pcie.read_request mlx5_0'
	sed -n 's/.*fix: setpci//p' <<<"$output" | xargs -L 1 setpci -A linux-sysfs -O "sysfs.path=$ROOT/sys/bus/pci"
	check --config site.ini
	assert_status 0
}

@test "the kernel log's errors are counted, and old ones weigh less" {
	printf '4,%s,-;NVRM: Xid (PCI:0000:03:00): 79, gone\n' 2,1 3,900000000 >>root/dev/kmsg
	check --only log
	assert_status 2
	assert_contains "$output" 'FAIL log.gpu 0000:03:00: 2 lines, the last: NVRM: Xid'
	put proc/uptime '90000.5 1'
	check --only log
	assert_status 1
}

@test "what can't be read is skipped with what it needed, and never passes" {
	need_library PCI
	truncate -s 64 root/sys/bus/pci/devices/*/config
	port_put mlx5_0:1 'counters/symbol_error=N/A (no PMA)' rate=
	port_put mlx5_1:1 state=
	rm root/ibtop-facts root/dev/kmsg
	check --verbose
	assert_status 0
	assert_contains "$output" $'SKIP pcie.acs 0000:02:00.0: PCI configuration space may not be read\n     needs root'
	assert_contains "$output" 'SKIP port.state mlx5_1:1'
	run ! grep -E '^PASS (pcie\.(acs|ats|read)|port\.(errors|rate|mtu)|log|gpu\.(temp|power|ret|ecc)|host\.(acc|mem))' <<<"$output"
}

@test "a host without RDMA fails; a run that can't start exits 3" {
	rm -r root/sys/class/infiniband
	check --only port
	assert_status 2
	assert_contains "$output" 'FAIL port.count host: no RDMA device'
	local arguments
	for arguments in --bogus '--only pci.acs' '--only port --skip port' '--topology --hosts a' word \
		'--config missing.ini' '--log-dir root/dev/kmsg/x' '--capture root' "--sysroot $PWD"; do
		# shellcheck disable=SC2086
		check $arguments
		assert_status 3
		assert_equal "$output" ''
	done
	check --only pci.acs
	assert_contains "$stderr" 'did you mean pcie.acs?'
	head -n 2 "$BATS_FILE_TMPDIR/ib/ibtop-facts" >root/ibtop-facts
	check
	assert_status 3
	assert_contains "$stderr" 'ibtop-facts: it is cut short'
}

@test "--list follows --only and --skip, and the manual has each check" {
	run ibtop check --list --only 'PCIE,gpu.*' --skip acs --skip gpu
	assert_line_count 5
	local name
	for name in $(ibtop check --list | cut -d ' ' -f 1); do
		grep -qx ".It Cm $name" "$SOURCE/man/ibtop-check.1" || fail "the manual lacks $name"
	done
}

@test "JSON has an object for each result, and --log-dir keeps each run" {
	need_library JANSSON
	need jq
	put sys/class/infiniband/mlx5_0/ports/1/sm_lid 0x0
	check --format json --only port.sm --log-dir a/b
	assert_status 2
	assert_equal "$(jq -c '[.host, .check, .subject, .status, .expected, .fix[:6]]' <<<"$output")" \
		'["gpu1","port.sm","mlx5_0:1","FAIL","a subnet manager","sminfo"]
["gpu1","port.sm","mlx5_1:1","PASS","a subnet manager",null]'
	assert_equal "$(cat a/b/check_*/report.json)" "$output"
	grep -q '^FAIL port.sm' a/b/check_*/report.txt
	grep -q $'^port\tmlx5_0:1.*sm_lid=0\t' a/b/check_*/gpu1.facts
	check --log-dir a/b
	assert_equal "$(find a -name report.txt | wc -l)" 2
}

@test "a device's text stays text" {
	mv root/sys/class/infiniband/mlx5_0 root/sys/class/infiniband/$'x;id\e[2J'
	port_put $'x;id\e[2J:1' 'state=2: INIT'
	check
	assert_contains "$output" "fix: sminfo -C 'x;id?[2J' -P 1"
	assert_lacks "$output" $'\e'
}

@test "RoCE: the example configuration passes a host that follows it, and finds each departure" {
	need_library INIH PCI
	check --config "$SOURCE/contrib/roce-cloud.ini"
	assert_status 0
	assert_lacks "$output" SKIP
	put sys/class/net/bond0/mtu 1500
	put sys/class/net/bond0/flags 0x1503
	put sys/class/net/bond1/bonding/mode 'balance-xor 2'
	put sys/class/net/eth0b/bonding_slave/mii_status down
	put sys/class/net/eth1a/ecn/roce_np/enable/5 0
	put sys/class/infiniband/mlx5_1/tc/1/traffic_class ''
	rm root/sys/class/infiniband/mlx5_1/ports/1/gid_attrs/types/[13]
	pci_config 0000:04:00.0 2910 000f 8000
	node_facts 'netdev eth1b pfc=8 trust=pcp' 'port mlx5_0:1 rdma_mtu=1024'
	check --config "$SOURCE/contrib/roce-cloud.ini"
	assert_equal "$(results FAIL)" "pcie.ats mlx5_0, pcie.read_request mlx5_0, port.mtu mlx5_0:1, \
roce.bond_member eth0b, roce.bond_mode bond1, roce.dcqcn eth1a, roce.gid mlx5_1:1, roce.mtu bond0, \
roce.pfc eth1b, roce.traffic_class mlx5_1:1, roce.trust eth1b"
	assert_equal "$(results WARN)" 'port.rate mlx5_0:1, roce.promiscuous bond0'
}

@test "RoCE: the RDMA MTU follows the network interface's" {
	sed -i /^port/d root/ibtop-facts
	put sys/class/net/bond0/mtu 4191
	put sys/class/net/bond1/mtu 4192
	check --only port.mtu --verbose
	assert_contains "$output" 'NOTE port.mtu mlx5_0:1: 2048'
	assert_contains "$output" 'PASS port.mtu mlx5_1:1: 4096'
}

@test "RoCE: --print-config writes values that its host passes and a lesser one fails" {
	need_library INIH PCI
	pci_put 0000:03:00.0 'current_link_speed=2.5 GT/s PCIe'
	ibtop check --sysroot root --print-config >site.ini
	assert_equal "$(grep '^[a-z]' site.ini | tr -d ' ' | xargs)" "count=2 rate=200 rdma_mtu=4096 generation=5 \
width=16 max_read_request=4096 acs=off ats=off iommu=off mtu=9100 bonding_mode=802.3ad pfc_priority=5 \
trust=dscp traffic_class=160 dcqcn=on count=2 pcie_generation=5 pcie_width=16"
	check --config site.ini
	assert_status 0
	rm root/sys/bus/pci/devices/0000:13:00.0
	put sys/class/net/eth0a/speed 25000
	check --config site.ini
	assert_equal "$(results FAIL)" 'gpu.count host, port.rate mlx5_0:1'
}

@test "--topology shows what is near each GPU" {
	pci_add pci0000:80/0000:80:00.0 030200 10de:2330 nvidia numa_node=1
	check --topology
	assert_equal "$output" 'NUMA node 0
|- switch 0000:01:00.0
|  |- mlx5_0  0000:04:00.0  Gen5 x16  400G NDR
|  `- gpu0  0000:03:00.0  Gen5 x16  NVIDIA 10de:2330
`- switch 0000:11:00.0
   |- mlx5_1  0000:14:00.0  Gen5 x16  400G NDR
   `- gpu1  0000:13:00.0  Gen5 x16  NVIDIA 10de:2330
NUMA node 1
`- gpu2  0000:80:00.0  Gen5 x16  NVIDIA 10de:2330

GPU   NUMA  NEAREST ADAPTERS  THROUGH
gpu0     0  mlx5_0            a PCIe switch
gpu1     0  mlx5_1            a PCIe switch
gpu2     1  mlx5_0,mlx5_1     the link between NUMA nodes'
}

@test "RoCE: a capture gives the same results, and holds nothing that wasn't read" {
	pci_config 0000:02:00.0 2910 000d 001d
	port_put mlx5_0:1 hw_counters/np_cnp_sent=7 counters/symbol_error=99
	pci_put 0000:04:00.0 rom=secret
	put sys/kernel/iommu_groups/7/type DMA
	ln -s "$ROOT/sys/kernel/iommu_groups/7" root/sys/bus/pci/devices/0000:04:00.0/iommu_group
	printf '%s\n' '6,2,3,-;secret' '4,3,4,-;NVRM: Xid (PCI:0000:03:00): 48, DBE' >>root/dev/kmsg
	check --capture copy
	assert_status 0
	local arguments tree
	for arguments in 'check --verbose' 'check --topology' '--list-ports --all' '-q --show traffic,errors,congestion 0.05 1'; do
		# shellcheck disable=SC2086
		for tree in root copy; do ibtop $arguments --sysroot $tree 2>&1 | sed -E 's/^[0-9:.]{8,}//' >$tree.txt; done
		grep -q mlx5_1 root.txt
		diff root.txt copy.txt
	done
	run ! grep -r secret copy
	assert_equal "$(find copy -lname '/*')" ''
}

@test "a site's commands run side by side, and long output is told apart" {
	mkfifo meeting
	check --verbose --only host.command --command 'a=echo one; echo "  two" >meeting' --command 'b=cat meeting; exit 3' \
		--command 'c=seq 100000' --command 'd=seq 100001'
	assert_status 1
	assert_contains "$output" 'WARN host.command b: exit status 3: two'
	assert_contains "$output" 'PASS host.command a: one'
	assert_equal "$(grep -o 'digest [0-9a-f]*' <<<"$output" | sort -u | wc -l)" 2
}

@test "a step of --run that can't start is no pass, and doesn't hide the next" {
	need_library MNL
	check --run ping,allreduce
	assert_status 3
	assert_matches "${lines[0]}" '^UNKNOWN gpu1: 2 skipped'
	assert_contains "$output" "SKIP run.ping load: can't read nodes_ip.txt"
	assert_contains "$output" 'SKIP run.allreduce load: the INI file has no command'
	check --hostfile addresses
	assert_contains "$stderr" 'go with --run'
}

@test "an interrupt ends a site's command and what that started" {
	ibtop check --sysroot "$ROOT" --command 'a=sleep 600 & echo $! >pid; wait' 3>&- &
	eventually test -s pid
	kill $!
	wait $! || status=$?
	assert_status 3
	has_ended() { ! grep -qs '^State:.[^Z]' "/proc/$(<pid)/status"; }
	eventually has_ended
}

@test "NVML, through a mock: bad memory, a lost GPU, a hang, a crash, and no load when GPUs are skipped" {
	unshare -rm true || skip 'needs user namespaces'
	local bus
	ROOT=$PWD/gpus
	mkdir -p gpus/sys/class
	for bus in 11 12 13 14; do add_pcie "pci0000:10/0000:$bus:00.0" 030200 10de:2330 nvidia 0; done
	# shellcheck disable=SC2016
	local live=(env NVML_MOCK_LOG=loaded LD_LIBRARY_PATH="$IBTOP_BUILD/tests/tools" unshare -rm
		sh -c 'mount --bind gpus/sys /sys && exec ibtop check --verbose "$@"' sh)
	run "${live[@]}" --only pcie
	[[ ! -e loaded ]]
	run "${live[@]}" --only gpu
	assert_equal "$(results FAIL)" 'gpu.bus gpu2, gpu.ecc gpu1, gpu.retirement gpu1'
	assert_contains "$(results PASS)" 'gpu.ecc gpu0, gpu.power gpu0, gpu.power gpu1, gpu.retirement gpu0'
	assert_contains "$output" "SKIP gpu.power gpu3 (0000:14:00.0): NVML doesn't offer"
	NVML_MOCK_INIT=18 run "${live[@]}" --only gpu.power
	assert_status 2
	assert_contains "$output" 'differ in version'
	NVML_MOCK_HANG=1 run timeout 20 "${live[@]}" --only gpu.power,gpu.count --timeout 1
	assert_equal "$(results FAIL)" 'gpu.power gpu0, gpu.power gpu1, gpu.power gpu2, gpu.power gpu3'
	assert_contains "$output" "the GPU driver didn't answer within 500ms"
	assert_equal "$(results PASS)" 'gpu.count host'
	NVML_MOCK_INIT=crash run "${live[@]}" --only gpu.power
	assert_status 2
	assert_contains "$output" "the GPU driver's library crashed"
}

@test "the Slurm health check drains on 2 alone, and keeps another's reason" {
	mkdir bin
	printf '#!/bin/sh\nprintf "[%%s]" "$@" >>%s\n' "$PWD/drained" >bin/scontrol
	printf '#!/bin/sh\ncat %s\n' "$PWD/state" >bin/sinfo
	printf '#!/bin/sh\necho "$*" >%s\n' "$PWD/logged" >bin/logger
	chmod +x bin/*
	local wrapper=(env PATH="$PWD/bin:$PATH" SLURMD_NODENAME=n7 "$SOURCE/contrib/slurm/ibtop-health-check" --sysroot root)
	echo idle >state
	"${wrapper[@]}"
	port_put mlx5_1:1 counters/link_downed=255
	"${wrapper[@]}"
	"${wrapper[@]}" --config missing.ini
	assert_contains "$(<logged)" 'status 3'
	port_put mlx5_1:1 sm_lid=0x0
	echo drained >state
	"${wrapper[@]}"
	[[ ! -e drained ]]
	echo allocated >state
	"${wrapper[@]}"
	assert_equal "$(<drained)" \
		'[update][NodeName=n7][State=DRAIN][Reason=ibtop: port.sm mlx5_1:1: no subnet manager has set the port up]'
}
