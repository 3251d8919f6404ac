#!/usr/bin/env bats
# `ibtop check` against a real kernel: PCI configuration space, bonding, verbs and the kernel log.
# shellcheck disable=SC2016
# shellcheck source=../lib/common.bash
. "$BATS_TEST_DIRNAME/../lib/common.bash"
load ../lib/lab

setup_file() {
	# A root port (00:10.0) and a switch, above a display chip (03:00.0) and a device with ATS (04:00.0).
	export LABHCA=devices=1 LABHCA_QEMU='-machine q35 -device pcie-root-port,id=root,addr=0x10,chassis=1'
	LABHCA_QEMU+=' -device x3130-upstream,id=up,bus=root -device xio3130-downstream,id=a,bus=up,chassis=2'
	LABHCA_QEMU+=' -device xio3130-downstream,id=b,bus=up,chassis=3 -device ati-vga,bus=a,romfile='
	LABHCA_QEMU+=' -device virtio-rng-pci,bus=b,ats=on'
	lab_start
	lab_call 'modprobe -a veth bonding crc32_generic rdma_rxe ib_uverbs
		printf "%s\n" "link add bond7 type bond mode active-backup miimon 100" "link add a0 type veth peer name b0" \
			"link add a1 type veth peer name b1" "link set a"{0,1}" master bond7" "link set b0 up" \
			"link set bond7 up promisc on mtu 2200" "address add 192.168.77.1/24 dev bond7" | ip -batch -
		rdma link add rxe0 type rxe netdev bond7
		until [[ $(</sys/class/net/bond7/operstate) == up ]]; do sleep 0.1; done'
}

teardown_file() {
	lab_stop
}

@test "PCI registers agree with setpci, the printed fix mends ACS, and a user gets skips" {
	need_library PCI INIH
	need setpci
	# The simulated adapter is no PCI device, so a tree gives it one, among the machine's real ones.
	lab 'mkdir -p t/sys/{bus,devices,class/infiniband/hca/ports/1}; mount -B /sys/bus t/sys/bus; mount -B /sys/devices t/sys/devices
		ln -s ../../../bus/pci/devices/0000:04:00.0 t/sys/class/infiniband/hca/device
		echo "4: ACTIVE" >t/sys/class/infiniband/hca/ports/1/state
		printf "[pcie]\nacs=off\nats=off\nmax_read_request=4096\n" >site.ini
		setpci -s 00:10.0 ECAP_ACS+6.w=001d -s 04:00.0 ECAP_ATS+6.w=8000
		check="ibtop check --sysroot t --config site.ini --verbose --only pcie.acs,ats,read_request,gpu.bus"
		$check | tee first
		sed -n "s/.*fix: setpci/setpci/p" first | sh; echo mended; $check
		echo user; setpriv --reuid=65534 $check'
	local first=${output%%mended*} mended=${output#*mended} user=${output#*$'\nuser'}
	assert_contains "$first" 'FAIL pcie.acs 0000:00:10.0: on'
	assert_contains "$first" 'FAIL pcie.ats hca (0000:04:00.0): on'
	assert_contains "$first" 'FAIL pcie.read_request hca (0000:04:00.0): 128'
	assert_contains "$first" 'gpu.bus gpu0 (0000:03:00.0): it answers'
	assert_contains "$mended" 'PASS pcie.acs 0000:00:10.0: off'
	assert_contains "$user" 'SKIP pcie.acs 0000:00:10.0: PCI configuration space may not be read'
	assert_lacks "$user" 'PASS pcie'
}

@test "a bond, a RoCE port, counters and the kernel log are judged, and so is their capture" {
	need_library INIH
	lab 'labset mlx5_0:1 symbol=65535
		echo "<4>NVRM: Xid (PCI:0000:03:00): 79, GPU has fallen off the bus." >/dev/kmsg
		printf "[roce]\nbonding_mode = 4\n" >site.ini
		ibtop check --capture copy; ibtop check --config site.ini --verbose | tee live
		ibtop check --config site.ini --verbose --sysroot copy | diff live - &&
			ibtop --list-ports --source sysfs >live && ibtop --list-ports --sysroot copy | diff live -'
	assert_status 0
	assert_contains "$output" 'FAIL log.gpu 0000:03:00: 1 line: NVRM: Xid'
	assert_contains "$output" 'FAIL roce.bond_member a1: down in bond7'
	assert_contains "$output" 'PASS roce.bond_member a0: up in bond7'
	assert_contains "$output" 'FAIL roce.bond_mode bond7: active-backup'
	assert_contains "$output" 'WARN roce.promiscuous bond7: on'
	assert_contains "$output" 'WARN port.errors mlx5_0:1: symbol_error 65535 (stuck'
	assert_contains "$output" 'PASS roce.gid rxe0:1'
	assert_contains "$output" 'SKIP roce.pfc a0'
	assert_contains "$output" 'PASS log.pcie host'
}

@test "verbs gives the RDMA MTU, and a user is told the group of the device node" {
	need_library INIH
	lab 'printf "[ports]\ndevices = rxe0\n" >site.ini
		ibtop check --config site.ini --only port.mtu
		chgrp disk /dev/infiniband/uverbs*; chmod 660 /dev/infiniband/uverbs*
		setpriv --reuid=65534 --regid=65534 --clear-groups ibtop check --config site.ini --only host,log,port.mtu'
	assert_status 2
	assert_contains "$output" 'NOTE port.mtu rxe0:1: 2048'
	assert_contains "$output" 'fix: usermod -aG disk nobody'
	assert_contains "$output" 'WARN host.memlock'
	assert_contains "$output" $'SKIP log.gpu host: /dev/kmsg may not be read\n     needs root'
	assert_contains "$output" 'SKIP port.mtu'
}
