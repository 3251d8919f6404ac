# shellcheck shell=bash
# Builds a healthy GPU server under $ROOT for `ibtop check`, after tree.bash and pci_tree.bash.
# Rail N has a root port 0000:N0:01.0 and a switch 0000:N1:00.0, whose ports
# 0000:N2:00.0 and 0000:N2:01.0 lead to the GPU 0000:N3:00.0 and the adapter 0000:N4:00.0 (mlx5_N).

printf -v ZEROS '\\0%.0s' {1..3832}

# pci_config ADDRESS DEVICE_CONTROL EXTENDED_CAPABILITY CONTROL: four hexadecimal digits each.
# The PCIe capability is at 0x40, and the extended one (000d is ACS, 000f ATS) at 0x100.
pci_config() {
	printf '%b' '\xb3\x15\x21\x10\x06\0\x10\0' "${ZEROS:0:88}" '\x40' "${ZEROS:0:22}" \
		'\x10\0\x02\0\0\0\0\0' "\\x${2:2}\\x${2:0:2}" "${ZEROS:0:364}" \
		"\\x${3:2}\\x${3:0:2}" '\x01\0\x5f\0' "\\x${4:2}\\x${4:0:2}" "$ZEROS" >"$ROOT/sys/bus/pci/devices/$1/config"
}

# add_pcie PATH CLASS VENDOR:DEVICE DRIVER NUMA_NODE: Gen5 x16, with ACS off.
add_pcie() {
	pci_add "${@:1:4}" numa_node="$5" max_link_speed='32.0 GT/s PCIe' max_link_width=16
	pci_config "${1##*/}" 2910 000d 0000
}

# node_facts LINE...: what only a live host could tell, with spaces for tabs.
node_facts() {
	local facts
	facts=$(<"$ROOT/ibtop-facts")
	printf '%s\n' "${facts%$'\n'end}" "${@// /$'\t'}" end >"$ROOT/ibtop-facts"
}

# add_rail N: its adapter is 400 Gb/s InfiniBand.
add_rail() {
	local top=pci0000:${1}0/0000:${1}0:01.0 node=$(($1 / 4)) port=mlx5_$1:1
	local switch=$top/0000:${1}1:00.0 bridge
	local gpu=$switch/0000:${1}2:00.0/0000:${1}3:00.0 adapter=$switch/0000:${1}2:01.0/0000:${1}4:00.0
	for bridge in "$top" "$switch" "${gpu%/*}" "${adapter%/*}"; do add_pcie "$bridge" 060400 1000:c030 pcieport $node; done
	add_pcie "$gpu" 030200 10de:2330 nvidia $node
	add_pcie "$adapter" 020700 15b3:1021 mlx5_core $node
	pci_config "${adapter##*/}" 5910 000f 0000
	pci_put "${adapter##*/}" local_cpulist=0-3,8 "msi_irqs/10$1=msix"
	put "proc/irq/10$1/effective_affinity_list" 8
	mkdir -p "$ROOT/sys/devices/$adapter/infiniband/mlx5_$1"
	ln -s "../../devices/$adapter/infiniband/mlx5_$1" "$ROOT/sys/class/infiniband/"
	ln -s "../../../${adapter##*/}" "$ROOT/sys/class/infiniband/mlx5_$1/device"
	add_port "$port" sm_lid=0x1 counters/{symbol_error,link_error_recovery,link_downed}=0 \
		counters/{port_rcv_errors,port_rcv_remote_physical_errors,port_xmit_discards}=0 \
		counters/{local_link_integrity_errors,excessive_buffer_overrun_errors}=0
	put "sys/class/infiniband/mlx5_$1/board_id" MT_0000000838
	put "sys/class/infiniband_verbs/uverbs$1/ibdev" "mlx5_$1"
	node_facts "port $port rdma_mtu=4096 rdma_mtu_max=4096 node_access=yes" \
		"gpu ${gpu##*/} vbios=96.00.74 busy_percent=0 temperature_c=3$1 power_w=70 retirement=none uncorrected=0"
}

# add_node NAME RAILS
add_node() {
	local rail
	mkdir -p "$ROOT"/sys/{class/infiniband,module/{ib_uverbs,ib_umad,rdma_ucm,nvidia_peermem}}
	put proc/sys/kernel/hostname "$1"
	put proc/sys/kernel/osrelease 6.8.0-45-generic
	put proc/cpuinfo $'processor\t: 0\nflags\t\t: fpu vme'
	put proc/uptime '1000.00 1.00'
	put dev/kmsg '6,1,0,-;Linux version 6.8.0'
	put etc/tuned/active_profile throughput-performance
	put sys/module/nvidia/version 550.90.07
	put ./ibtop-facts $'ibtop-facts\t1\nend'
	node_facts 'host host user=alice groups=users memlock=unlimited irqbalance=0'
	for ((rail = 0; rail < $2; rail++)); do add_rail $rail; done
}

# add_wire NAME: a 100 Gb/s interface, set up as contrib/roce-cloud.ini wants it.
add_wire() {
	local file
	for file in operstate=up flags=0x1003 mtu=9100 speed=100000 ecn/roce_{rp,np}/enable/{0..7}=1; do
		put "sys/class/net/$1/${file%=*}" "${file#*=}"
	done
	node_facts "netdev $1 pfc=32 trust=dscp"
}

# make_roce N: turns rail N into RoCE on bondN, of ethNa and ethNb.
make_roce() {
	local file member
	port_put "mlx5_$1:1" link_layer=Ethernet "gid_attrs/ndevs/0=bond$1" \
		gid_attrs/types/{0,2}='IB/RoCE v1' gid_attrs/types/{1,3}='RoCE v2' \
		gids/1=fe80:0000:0000:0000:0002:c903:0000:1000 gids/3=0000:0000:0000:0000:0000:ffff:0a00:0001
	put "sys/class/infiniband/mlx5_$1/tc/1/traffic_class" 'Global tclass=160'
	for file in operstate=up flags=0x1403 mtu=9100 'bonding/mode=802.3ad 4' "bonding/slaves=eth$1a eth$1b"; do
		put "sys/class/net/bond$1/${file%=*}" "${file#*=}"
	done
	for member in "eth$1"{a,b}; do
		add_wire "$member"
		put "sys/class/net/$member/bonding_slave/mii_status" up
		put "sys/class/net/$member/bonding_slave/state" active
		ln -s "../bond$1" "$ROOT/sys/class/net/$member/master"
	done
}
