# shellcheck shell=bash
# Adds PCI devices to the tree at $ROOT. Load tree.bash first.

# pci_put ADDRESS FILE=VALUE...
pci_put() {
	local setting
	for setting in "${@:2}"; do put "sys/bus/pci/devices/$1/${setting%%=*}" "${setting#*=}"; done
}

# pci_add HOST_BRIDGE/BRIDGE/.../ADDRESS CLASS VENDOR:DEVICE DRIVER [FILE=VALUE...]
pci_add() {
	mkdir -p "$ROOT/sys/devices/$1" "$ROOT/sys/bus/pci/devices"
	ln -s "../../../devices/$1" "$ROOT/sys/bus/pci/devices/"
	ln -s "/sys/bus/pci/drivers/$4" "$ROOT/sys/devices/$1/driver"
	pci_put "${1##*/}" "class=0x$2" "vendor=0x${3%:*}" "device=0x${3#*:}" numa_node=0 \
		'current_link_speed=32.0 GT/s PCIe' current_link_width=16 "${@:5}"
}

# pci_add_port DEVICE:PORT PATH [FILE=VALUE...]: an mlx5 port on a PCI device with these files.
pci_add_port() {
	local device=$ROOT/sys/class/infiniband/${1%:*}/device
	add_port "$1"
	pci_add "$2" 020700 15b3:1021 mlx5_core "${@:3}"
	rm -r "$device"
	ln -s "../../../devices/$2" "$device"
}
