// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/netdev.h"

#include "base/text.h"

#include <arpa/inet.h>
#include <fnmatch.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <string.h>

#define NET "/sys/class/net/%s"

bool netdev_find_bond(const struct sysroot *root, const char *name, char *bond, size_t size)
{
    if (!*name)
        return false;
    if (!sysfs_read_link(root, bond, size, NET "/master", name) ||
        !sysfs_exists(root, NET "/bonding", bond))
        text_copy(bond, size, name);
    return sysfs_exists(root, NET "/bonding", bond);
}

static uint64_t read_speed(const struct sysroot *root, const char *name)
{
    enum {
        FASTEST_MBITS = 100000000
    }; /* "unknown" is -1, which old kernels print unsigned */
    uint64_t mbits = 0;
    return sysfs_read_u64(root, &mbits, NET "/speed", name) && mbits < FASTEST_MBITS &&
                   mbits != UINT16_MAX
               ? mbits * 1000000
               : 0;
}

static bool member_is_in_use(const struct sysroot *root, const char *member)
{
    char text[16];
    if (sysfs_read(root, text, sizeof(text), NET "/bonding_slave/mii_status", member) &&
        strcmp(text, "up") != 0)
        return false;
    return !sysfs_read(root, text, sizeof(text), NET "/bonding_slave/state", member) ||
           strcmp(text, "active") == 0;
}

static uint64_t read_bond_rate(const struct sysroot *root, const char *bond)
{
    char members[1024];
    uint64_t sum = 0;
    /* Only the modes that use one member at a time name an active one. */
    if (sysfs_read(root, members, sizeof(members), NET "/bonding/mode", bond) &&
        text_starts_with(members, "active-backup") &&
        sysfs_read(root, members, sizeof(members), NET "/bonding/active_slave", bond))
        return read_speed(root, members);
    sysfs_read(root, members, sizeof(members), NET "/bonding/slaves", bond);
    char *rest = NULL;
    for (const char *member = strtok_r(members, " ", &rest); member;
         member = strtok_r(NULL, " ", &rest))
        if (member_is_in_use(root, member))
            sum += read_speed(root, member);
    return sum ? sum : read_speed(root, bond);
}

/* Whether another member has an RDMA device too: then each device carries only its own member. */
static bool bond_has_several_devices(const struct sysroot *root, const char *bond)
{
    char members[1024];
    size_t count = 0;
    char *rest = NULL;
    sysfs_read(root, members, sizeof(members), NET "/bonding/slaves", bond);
    for (const char *member = strtok_r(members, " ", &rest); member;
         member = strtok_r(NULL, " ", &rest)) {
        struct strings devices = {0};
        sysfs_list(root, &devices, NET "/device/infiniband", member);
        count += devices.count > 0;
        strings_free(&devices);
    }
    return count > 1;
}

uint64_t netdev_read_rate(const struct sysroot *root, const char *name)
{
    char bond[IF_NAMESIZE];
    if (netdev_find_bond(root, name, bond, sizeof(bond)) && !bond_has_several_devices(root, bond))
        return read_bond_rate(root, bond);
    return *name && !sysfs_exists(root, NET "/bonding", name) ? read_speed(root, name) : 0;
}

bool netdev_is_representor(const struct sysroot *root, const char *name)
{
    char port_name[32];
    /* pf0vf3, pf0sf88, c1pf0 and pf0hpf; the uplink is p0. */
    return *name && sysfs_read(root, port_name, sizeof(port_name), NET "/phys_port_name", name) &&
           fnmatch("*pf[0-9]*", port_name, 0) == 0;
}

static void add_address(const struct sockaddr *address, struct buffer *out)
{
    char text[INET6_ADDRSTRLEN];
    const struct sockaddr_in *v4 = (const void *)address;
    const struct sockaddr_in6 *v6 = (const void *)address;
    if (address->sa_family == AF_INET)
        buffer_join(out, ",", inet_ntop(AF_INET, &v4->sin_addr, text, sizeof(text)));
    else if (address->sa_family == AF_INET6 && !IN6_IS_ADDR_LINKLOCAL(&v6->sin6_addr))
        buffer_join(out, ",", inet_ntop(AF_INET6, &v6->sin6_addr, text, sizeof(text)));
}

void netdev_list_addresses(const struct sysroot *root, const char *name, struct buffer *out)
{
    struct ifaddrs *all = NULL;
    char bond[IF_NAMESIZE];
    char captured[1024];
    if (!sysroot_is_live(root) &&
        sysfs_read(root, captured, sizeof(captured), "/ibtop-addresses/%s", name))
        buffer_add(out, captured);
    if (!*name || !sysroot_is_live(root) || getifaddrs(&all) < 0)
        return;
    if (netdev_find_bond(root, name, bond, sizeof(bond)))
        name = bond;
    for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next)
        if (entry->ifa_addr && strcmp(entry->ifa_name, name) == 0)
            add_address(entry->ifa_addr, out);
    freeifaddrs(all);
}
