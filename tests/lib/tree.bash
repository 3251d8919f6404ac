# shellcheck shell=bash
# Builds small sysfs trees under $ROOT, for --sysroot.

# put FILE VALUE: FILE is relative to $ROOT.
put() {
	[[ -d $ROOT/${1%/*} ]] || mkdir -p "$ROOT/${1%/*}"
	printf '%s\n' "$2" >"$ROOT/$1"
}

# port_path DEVICE:PORT
port_path() {
	echo "sys/class/infiniband/${1%:*}/ports/${1##*:}"
}

# port_put DEVICE:PORT FILE=VALUE...
port_put() {
	local path=sys/class/infiniband/${1%:*}/ports/${1##*:} setting
	for setting in "${@:2}"; do put "$path/${setting%%=*}" "${setting#*=}"; done
}

# add_bare_port DEVICE:PORT DRIVER [FILE=VALUE...]: an active 400 Gb/s InfiniBand port, no counters.
add_bare_port() {
	local device=$ROOT/sys/class/infiniband/${1%:*}
	port_put "$1" 'state=4: ACTIVE' 'phys_state=5: LinkUp' 'rate=400 Gb/sec (4X NDR)' \
		link_layer=InfiniBand lid=0x7 gids/0=fe80:0000:0000:0000:0002:c903:0000:1000 "${@:3}"
	put "sys/class/infiniband/${1%:*}/fw_ver" 28.39.1002
	mkdir -p "$device/device"
	ln -sfn "../../../../bus/pci/drivers/$2" "$device/device/driver"
}

# add_port DEVICE:PORT [FILE=VALUE...]: the same on mlx5, with its traffic counters at zero.
add_port() {
	add_bare_port "$1" mlx5_core counters/port_{rcv,xmit}_{data,packets}=0 "${@:2}"
}

# add_roce_port DEVICE:PORT NETDEV MBITS [FILE=VALUE...]
add_roce_port() {
	add_port "$1" link_layer=Ethernet lid=0x0 "gid_attrs/ndevs/0=$2" "${@:4}"
	put "sys/class/net/$2/speed" "$3"
}

take_down() {
	port_put "$1" 'state=1: DOWN' 'phys_state=2: Polling' 'rate=10 Gb/sec (4X SDR)' lid=0xffff
}
