// SPDX-License-Identifier: GPL-2.0-or-later
/* PCI devices as sysfs shows them to any user: identity, place in the tree, and link. */
#ifndef IBTOP_SOURCE_PCI_H
#define IBTOP_SOURCE_PCI_H

#include "source/sysfs.h"

#define PCI_DEVICES_PATH "/sys/bus/pci/devices"

enum {
    PCI_ADDRESS_SIZE = 32,
    PCI_DEPTH_MAX = 16,
    PCI_LINK_TEXT_SIZE = 32
};

struct pci_device {
    char address[PCI_ADDRESS_SIZE]; /* 0000:3b:00.0 */
    uint32_t class_code;            /* class, subclass and interface: 0x030200 */
    uint32_t vendor, device;
    int numa_node; /* -1 if unknown */
    bool is_virtual_function;
    char driver[32];                    /* or "" */
    char host_bridge[PCI_ADDRESS_SIZE]; /* pci0000:3a; "" if its place is unknown */
    /* The bridges above it: the root port first, its own parent last. */
    char bridges[PCI_DEPTH_MAX][PCI_ADDRESS_SIZE];
    size_t bridge_count;
};

struct pci_devices {
    VECTOR_OF(struct pci_device);
};

/* Each is 0 if unknown, as on a virtual function. */
struct pci_link {
    uint32_t generation, lanes;
};

/* What lies between two devices, nearest first. */
enum pci_distance {
    PCI_ONE_SWITCH,
    PCI_SWITCHES, /* several, but no host bridge */
    PCI_HOST_BRIDGE,
    PCI_NUMA_NODE, /* host bridges of one node */
    PCI_SYSTEM,    /* the link between sockets, or nothing is known */
    PCI_DISTANCE_COUNT
};

/* False if there is no such device. */
bool pci_describe(const struct sysroot *root, const char *address, struct pci_device *device);
/* Adds the devices whose class code is `wanted`, in the order of their addresses. */
void pci_list_devices(const struct sysroot *root, bool (*wanted)(uint32_t class_code),
                      struct pci_devices *devices);
/* Whether it has left sysfs, or reads all ones, as a device that has fallen off the bus does. */
bool pci_is_lost(const struct sysroot *root, const char *address);

/* What the link above a device runs at, and the most that the device (or bridge) itself can do. */
struct pci_link pci_current_link(const struct sysroot *root, const char *address);
struct pci_link pci_max_link(const struct sysroot *root, const char *address);
/* From sysfs's "16.0 GT/s PCIe"; 0 if unknown. */
uint32_t pci_parse_generation(const char *text);
/* Bits a second in each direction after line coding, before packet headers; 0 if unknown. */
uint64_t pci_link_rate(struct pci_link link);
/* "Gen5 x16", or "". */
const char *pci_format_link(char out[PCI_LINK_TEXT_SIZE], struct pci_link link);

/* How many of the bridges above them, from the root port down, are the same. */
size_t pci_shared_bridges(const struct pci_device *left, const struct pci_device *right);
enum pci_distance pci_distance(const struct pci_device *left, const struct pci_device *right);

#endif
