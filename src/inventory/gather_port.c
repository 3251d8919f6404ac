// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts of an RDMA port. */
#include "inventory/gather.h"

#include "base/text.h"
#include "source/traffic_sysfs.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void describe(const struct gathering *gathering, const struct port *port, struct part *part)
{
    char text[TRAIT_TEXT_SIZE];
    part_set(part, TRAIT_DEVICE, port->device);
    part_set_number(part, TRAIT_NUMBER, port->number);
    part_set(part, TRAIT_ROLE, port->role == ROLE_REAL ? "real" : "vf");
    part_set(part, TRAIT_LAYER, link_layer_names[port->layer]);
    part_set(part, TRAIT_DRIVER, port->driver);
    part_set(part, TRAIT_PCI, port->pci);
    part_set(part, TRAIT_NETDEV, port->netdev);
    /* Only a driver from outside the kernel has a version of its own. */
    if (sysfs_read(gathering->root, text, sizeof(text), "/sys/module/%s/version", port->driver))
        part_set(part, TRAIT_DRIVER_VERSION, text);
    if (!gather_text(gathering, part, TRAIT_MODEL, port->device_path, "board_id") &&
        !gather_text(gathering, part, TRAIT_MODEL, port->device_path, "hca_type"))
        gather_text(gathering, part, TRAIT_MODEL, port->device_path, "device/device");
    gather_text(gathering, part, TRAIT_FIRMWARE, port->device_path, "fw_ver");
}

static struct link read_link(const struct gathering *gathering, const struct port *port,
                             struct part *part)
{
    char rate[LINK_TEXT_SIZE];
    const struct link link = port_read_link(gathering->root, port);
    part_set(part, TRAIT_STATE, link_state_names[link.state]);
    if (link.state == LINK_UNKNOWN &&
        gather_text(gathering, part, TRAIT_STATE, port->path, "state"))
        gather_fail(part, TRAIT_STATE, "state", EILSEQ);
    part_set(part, TRAIT_PHYSICAL, link_physical_names[link.physical]);
    if (!link_is_trained(&link))
        return link;
    if (link.bits_per_s) {
        part_set_number(part, TRAIT_RATE, link.bits_per_s / 1000000);
        part_set(part, TRAIT_RATE_TEXT, link_format_rate(rate, &link));
        part_set_number(part, TRAIT_LANES, link.lanes);
    } else if (gather_text(gathering, part, TRAIT_RATE, port->path, "rate")) {
        gather_fail(part, TRAIT_RATE, "rate", EILSEQ);
    }
    if (port->layer == LAYER_INFINIBAND)
        gather_number(gathering, part, TRAIT_SM_LID, port->path, "sm_lid");
    return link;
}

/* Reading the VPD is slow, and those functions never run above 100 Gb/s. */
static bool manages_nvswitch(const struct gathering *gathering, const struct port *port,
                             const struct link *link)
{
    return port->layer == LAYER_INFINIBAND && link->bits_per_s <= UINT64_C(100000000000) &&
           port_manages_nvswitch(gathering->root, port);
}

static void read_traffic(const struct sysroot *root, const struct port *port, struct part *part)
{
    struct traffic_sysfs source;
    struct traffic traffic;
    bool has_carried = false;
    traffic_sysfs_open(&source, root, port);
    traffic_sysfs_read(&source, root, port, &traffic);
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        has_carried |= traffic.data[i].status == VALUE_KNOWN && traffic.data[i].raw;
    if (traffic_is_known(&traffic))
        part_set_number(part, TRAIT_HAS_CARRIED, has_carried);
    else
        part_set_unread(part, TRAIT_HAS_CARRIED,
                        "it is down, and no counter tells whether it was in use; needs devices "
                        "or count under [ports]");
    traffic_sysfs_close(&source);
}

/* A device that fails one read fails them all, and may log each. */
static void read_errors(const struct gathering *gathering, const struct port *port,
                        struct part *part)
{
    char file[64];
    for (enum trait trait = TRAIT_FIRST_ERROR; trait <= TRAIT_LAST_ERROR; trait++) {
        text_format(file, sizeof(file), "counters/%s", trait_specs[trait].name);
        if (!gather_number(gathering, part, trait, port->path, file) &&
            sysfs_exists(gathering->root, "%s/%s", port->path, file) && trait == TRAIT_FIRST_ERROR)
            return;
    }
}

static void test_access(const char *node, struct part *part)
{
    struct stat status;
    if (stat(node, &status) < 0) {
        part_set(part, TRAIT_NODE_ACCESS, errno == ENOENT ? "missing" : "denied");
    } else if (faccessat(AT_FDCWD, node, R_OK | W_OK, AT_EACCESS) == 0) {
        part_set(part, TRAIT_NODE_ACCESS, "yes");
    } else {
        const struct group *group = status.st_gid ? getgrgid(status.st_gid) : NULL;
        part_set(part, TRAIT_NODE_ACCESS, "denied");
        if (group && (status.st_mode & S_IRGRP) && (status.st_mode & S_IWGRP))
            part_set(part, TRAIT_NODE_GROUP, group->gr_name);
    }
}

/* A software device has no folder under a parent, so the class is searched for it. */
static void find_node(const struct gathering *gathering, const struct port *port, struct part *part)
{
    struct strings names = {0};
    char text[DEVICE_NAME_SIZE + 32];
    if (!sysfs_list(gathering->root, &names, "%s/device/infiniband_verbs", port->device_path))
        sysfs_list(gathering->root, &names, "/sys/class/infiniband_verbs");
    VECTOR_EACH (name, &names)
        if (!part_knows(part, TRAIT_NODE) &&
            sysfs_read(gathering->root, text, sizeof(text), "/sys/class/infiniband_verbs/%s/ibdev",
                       *name) &&
            strcmp(text, port->device) == 0)
            part_set(part, TRAIT_NODE,
                     text_format(text, sizeof(text), "/dev/infiniband/%s", *name));
    strings_free(&names);
    if (!part_knows(part, TRAIT_NODE))
        part_set_unread(part, TRAIT_NODE_ACCESS,
                        "it has no verbs device; needs ib_uverbs, and a driver that serves it");
    else if (gather_is_live(gathering, part, TRAIT_NODE_ACCESS))
        test_access(part_text(part, TRAIT_NODE), part);
}

bool gather_port(const struct gathering *gathering, const struct port *port)
{
    char folder[PORT_PATH_SIZE];
    struct part *part = inventory_part(gathering->inventory, PART_PORT, port->name);
    describe(gathering, port, part);
    if (port->role != ROLE_REAL) {
        read_traffic(gathering->root, port, part);
        if (!part_number(part, TRAIT_HAS_CARRIED))
            return false;
    }
    const struct link link = read_link(gathering, port, part);
    if (manages_nvswitch(gathering, port, &link)) {
        part_set(part, TRAIT_ROLE, "nvswitch");
        return false;
    }
    if (link.state == LINK_DOWN)
        read_traffic(gathering->root, port, part);
    if (link_is_trained(&link))
        read_errors(gathering, port, part);
    find_node(gathering, port, part);
    if (port->layer == LAYER_ETHERNET)
        gather_roce(gathering, port, part);
    else if (*port->netdev)
        gather_text(gathering, part, TRAIT_IPOIB_MODE,
                    text_format(folder, sizeof(folder), "/sys/class/net/%s", port->netdev), "mode");
    return true;
}
