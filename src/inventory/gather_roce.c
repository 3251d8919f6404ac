// SPDX-License-Identifier: GPL-2.0-or-later
/* The facts of a RoCE port's network interface, its bond, and their quality of service. */
#include "inventory/gather.h"

#include "base/number.h"
#include "base/text.h"
#include "source/dcb.h"
#include "source/gid.h"
#include "source/netdev.h"

#include <errno.h>
#include <string.h>

#define NET "/sys/class/net/"

static void read_link(const struct gathering *gathering, const char *folder, struct part *part)
{
    uint64_t flags = 0, carrier = 0;
    /* A driver that doesn't keep operstate leaves it "unknown". */
    if (gather_text(gathering, part, TRAIT_LINK, folder, "operstate") &&
        part_is(part, TRAIT_LINK, "unknown")) {
        if (sysfs_read_u64(gathering->root, &carrier, "%s/carrier", folder))
            part_set(part, TRAIT_LINK, carrier ? "up" : "down");
        else
            gather_fail(part, TRAIT_LINK, "carrier", errno);
    }
    if (sysfs_read_u64(gathering->root, &flags, "%s/flags", folder))
        part_set_number(part, TRAIT_PROMISCUOUS, (flags & IFF_PROMISC) != 0);
    else
        gather_fail(part, TRAIT_PROMISCUOUS, "flags", errno);
}

static void read_dcb(const struct gathering *gathering, struct part *part)
{
    struct dcb dcb = {0};
    struct error error = {.text = "its driver reports no PFC settings"};
    gather_is_live(gathering, part, TRAIT_PFC);
    if (!gather_is_live(gathering, part, TRAIT_TRUST))
        return;
    if (dcb_read(part->name, &dcb, &error) && dcb.has_pfc) {
        part_set_number(part, TRAIT_PFC, dcb.pfc_enabled);
        part_set(part, TRAIT_TRUST, dcb.trusts_dscp ? "dscp" : "pcp");
        return;
    }
    /* Without the interface's name, the same cause on each folds into one line. */
    const char *cause = error.text;
    if (text_starts_with(cause, part->name) && text_starts_with(cause + strlen(part->name), ": "))
        cause += strlen(part->name) + 2;
    for (enum trait trait = TRAIT_PFC; trait <= TRAIT_TRUST; trait++)
        part_set_unread(part, trait, "%s%s", cause,
                        strchr(cause, ';') ? "" : "; needs a physical function with DCB");
}

static void read_dcqcn(const struct gathering *gathering, const char *folder, const char *point,
                       struct part *part, enum trait trait)
{
    uint64_t mask = 0, is_on = 0;
    for (unsigned priority = 0; priority < PFC_PRIORITIES; priority++) {
        if (sysfs_read_u64(gathering->root, &is_on, "%s/ecn/%s/enable/%u", folder, point,
                           priority)) {
            mask |= (uint64_t)(is_on != 0) << priority;
            continue;
        }
        if (errno == ENOENT)
            part_set_unread(part, trait,
                            "its driver doesn't show DCQCN; needs NVIDIA's OFED or DOCA");
        else
            gather_fail(part, trait, "DCQCN's settings", errno);
        return;
    }
    part_set_number(part, trait, mask);
}

static struct part *add_netdev(const struct gathering *gathering, const struct port *port,
                               const char *name, bool is_bond)
{
    char folder[PORT_PATH_SIZE], text[64];
    struct part *part = inventory_part(gathering->inventory, PART_NETDEV, name);
    text_format(folder, sizeof(folder), NET "%s", name);
    part_set(part, TRAIT_PORT, port->name);
    read_link(gathering, folder, part);
    gather_number(gathering, part, TRAIT_MTU, folder, "mtu");
    if (sysfs_read_link(gathering->root, text, sizeof(text), "%s/master", folder))
        part_set(part, TRAIT_MASTER, text);
    if (is_bond && gather_text(gathering, part, TRAIT_BOND_MODE, folder, "bonding/mode")) {
        const char *mode = part_text(part, TRAIT_BOND_MODE); /* "802.3ad 4" */
        part_set(part, TRAIT_BOND_MODE,
                 text_format(text, sizeof(text), "%.*s", (int)strcspn(mode, " "), mode));
    }
    if (!is_bond) {
        read_dcb(gathering, part);
        read_dcqcn(gathering, folder, "roce_rp", part, TRAIT_DCQCN_REACTION);
        read_dcqcn(gathering, folder, "roce_np", part, TRAIT_DCQCN_NOTIFICATION);
    }
    return part;
}

static void add_bond(const struct gathering *gathering, const struct port *port, const char *bond,
                     struct part *port_part)
{
    enum {
        FASTEST_MBITS = 100000000
    };
    char members[1024], folder[PORT_PATH_SIZE], *rest = NULL;
    add_netdev(gathering, port, bond, true);
    sysfs_read(gathering->root, members, sizeof(members), NET "%s/bonding/slaves", bond);
    for (const char *name = strtok_r(members, " ", &rest); name;
         name = strtok_r(NULL, " ", &rest)) {
        struct part *member = add_netdev(gathering, port, name, false);
        uint64_t mbits = 0;
        text_format(folder, sizeof(folder), NET "%s", name);
        part_set(member, TRAIT_MASTER, bond);
        gather_text(gathering, member, TRAIT_MEMBER_LINK, folder, "bonding_slave/mii_status");
        gather_text(gathering, member, TRAIT_MEMBER_STATE, folder, "bonding_slave/state");
        if (sysfs_read_u64(gathering->root, &mbits, "%s/speed", folder) && mbits < FASTEST_MBITS &&
            mbits > part_number(port_part, TRAIT_MEMBER_RATE))
            part_set_number(port_part, TRAIT_MEMBER_RATE, mbits);
    }
}

static void find_gid(const struct sysroot *root, const struct port *port, struct part *part)
{
    struct gid_choice gid;
    if (!gid_choose(root, port, &gid))
        gather_fail(part, TRAIT_GID, "gid_attrs/types", errno);
    else if (gid.is_v2)
        part_set(part, TRAIT_GID, gid.is_link_local ? "v2-link-local" : "v2");
    else
        part_set(part, TRAIT_GID, gid.index < 0 ? "none" : "v1");
}

/* NVIDIA's driver can force a class on all traffic; otherwise RDMA CM has a default in configfs. */
static void find_traffic_class(const struct sysroot *root, const struct port *port,
                               struct part *part)
{
    static const char mark[] = "Global tclass=";
    char forced[2 * PORT_PATH_SIZE], fallback[2 * PORT_PATH_SIZE], text[256];
    uint64_t number = 0;
    text_format(forced, sizeof(forced), "%s/tc/%u/traffic_class", port->device_path, port->number);
    text_format(fallback, sizeof(fallback),
                "/sys/kernel/config/rdma_cm/%s/ports/%u/default_roce_tos", port->device,
                port->number);
    const bool can_force = sysfs_read(root, text, sizeof(text), "%s", forced);
    const char *value = text_starts_with(text, mark) ? text + strlen(mark) : text;
    const bool is_forced = number_scan_u64(&value, &number);
    const bool has_default = !is_forced && sysfs_read_u64(root, &number, "%s", fallback);
    part_set(part, TRAIT_TRAFFIC_CLASS_FILE, has_default ? fallback : forced);
    if (is_forced || has_default)
        part_set_number(part, TRAIT_TRAFFIC_CLASS, number);
    else if (can_force)
        part_set(part, TRAIT_TRAFFIC_CLASS, "not set");
    else
        part_set_unread(part, TRAIT_TRAFFIC_CLASS,
                        "its driver shows no traffic class; needs NVIDIA's OFED or DOCA, or the "
                        "device's folder in /sys/kernel/config/rdma_cm");
}

void gather_roce(const struct gathering *gathering, const struct port *port, struct part *part)
{
    char text[32];
    if (netdev_find_bond(gathering->root, port->netdev, text, IF_NAMESIZE))
        add_bond(gathering, port, text, part);
    else if (*port->netdev)
        add_netdev(gathering, port, port->netdev, false);
    sysfs_read(gathering->root, text, sizeof(text), "%s/node_type", port->device_path);
    if (strstr(text, "RNIC")) /* iWARP, which runs over TCP */
        return;
    find_gid(gathering->root, port, part);
    find_traffic_class(gathering->root, port, part);
}
