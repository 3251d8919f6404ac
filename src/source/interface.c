// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/interface.h"

#include "base/text.h"

#include <errno.h>
#include <ifaddrs.h>
#include <linux/if_packet.h>
#include <string.h>

enum {
    STACK_DEPTH_MAX = 3 /* a VLAN on a bridge on a bond */
};

/* An address's label may be an alias, such as eth0:1. */
static struct interface *find_or_add(struct interfaces *interfaces, const struct ifaddrs *entry)
{
    struct interface added = {.is_up = entry->ifa_flags & IFF_UP,
                              .has_carrier = entry->ifa_flags & IFF_RUNNING};
    text_copy(added.name, sizeof(added.name), entry->ifa_name);
    added.name[strcspn(added.name, ":")] = '\0';
    VECTOR_EACH (known, interfaces)
        if (strcmp(known->name, added.name) == 0)
            return known;
    added.index = if_nametoindex(added.name);
    VECTOR_PUSH(interfaces, added);
    return &interfaces->items[interfaces->count - 1];
}

static void add_entry(struct interfaces *interfaces, const struct ifaddrs *entry)
{
    struct interface *interface = find_or_add(interfaces, entry);
    const struct address address = address_from_socket(entry->ifa_addr);
    const struct address mask = address_from_socket(entry->ifa_netmask);
    int bits = 0;
    for (size_t i = 0; i < sizeof(mask.bytes); i++)
        bits += __builtin_popcount(mask.bytes[i]);
    if (address.family)
        VECTOR_PUSH(&interface->addresses, (struct interface_address){address, bits});
}

/* Whether `name` is `netdev`, or a bond, VLAN or IPoIB partition on top of it. */
static bool rests_on(const struct sysroot *root, const char *name, const char *netdev, int depth)
{
    char parent[IF_NAMESIZE];
    struct strings entries = {0};
    bool found = strcmp(name, netdev) == 0 ||
                 (sysfs_read(root, parent, sizeof(parent), "/sys/class/net/%s/parent", name) &&
                  strcmp(parent, netdev) == 0);
    if (!found && depth < STACK_DEPTH_MAX)
        sysfs_list(root, &entries, "/sys/class/net/%s", netdev);
    VECTOR_EACH (entry, &entries)
        found = found || (text_starts_with(*entry, "upper_") &&
                          rests_on(root, name, *entry + strlen("upper_"), depth + 1));
    strings_free(&entries);
    return found;
}

static void find_ports(const struct sysroot *root, struct interfaces *interfaces)
{
    struct ports ports = {0};
    struct error ignored;
    ports_list(root, &ports, &ignored);
    VECTOR_EACH (interface, interfaces) {
        VECTOR_EACH (port, &ports) {
            if (interface->has_port || !interface->addresses.count || !*port->netdev ||
                !rests_on(root, interface->name, port->netdev, 0))
                continue;
            interface->has_port = true;
            interface->port = *port;
        }
    }
    VECTOR_FREE(&ports);
}

/* Every interface that is up has a link-local address, which says nothing of its use. */
static bool has_configured_address(const struct interface *interface)
{
    static const struct address link_local = {AF_INET6, {0xfe, 0x80}};
    VECTOR_EACH (own, &interface->addresses)
        if (address_common_bits(&own->address, &link_local) < 10)
            return true;
    return false;
}

static void mark_rails(struct interfaces *interfaces)
{
    static const char *const prefixes[] = {"ib", "mlx", "ens", "eth"};
    bool any = false;
    VECTOR_EACH (interface, interfaces) {
        interface->is_rail = interface->has_port && has_configured_address(interface);
        any |= interface->is_rail;
    }
    VECTOR_EACH (interface, interfaces)
        for (size_t i = 0; !any && i < LENGTH(prefixes); i++)
            interface->is_rail |=
                text_starts_with(interface->name, prefixes[i]) && has_configured_address(interface);
}

static int compare_names(const void *left, const void *right)
{
    return text_compare(((const struct interface *)left)->name,
                        ((const struct interface *)right)->name);
}

bool interfaces_list(const struct sysroot *root, struct interfaces *interfaces, struct error *error)
{
    struct ifaddrs *all = NULL;
    if (getifaddrs(&all) < 0)
        return error_set(error, "can't list the network interfaces: %s; allow netlink sockets",
                         strerror(errno));
    for (const struct ifaddrs *entry = all; entry; entry = entry->ifa_next)
        add_entry(interfaces, entry);
    freeifaddrs(all);
    VECTOR_SORT(interfaces, compare_names);
    find_ports(root, interfaces);
    mark_rails(interfaces);
    return true;
}

static bool answers_to(const struct interface *interface, const char *name)
{
    return strcmp(interface->name, name) == 0 ||
           (interface->has_port && has_configured_address(interface) &&
            (strcmp(interface->port.device, name) == 0 || strcmp(interface->port.name, name) == 0));
}

static bool choose(struct interfaces *interfaces, const char *name, size_t place,
                   struct error *error)
{
    struct text_nearest nearest = {.word = name};
    VECTOR_EACH (interface, interfaces) {
        text_nearest_offer(&nearest, interface->name);
        if (!answers_to(interface, name))
            continue;
        if (interface->is_rail)
            return error_usage(error, "-I names %s twice", interface->name);
        if (!interface->addresses.count)
            return error_set(error, "-I: %s has no IP address; give it one with 'ip address add'",
                             name);
        const struct interface chosen = *interface;
        *interface = interfaces->items[place];
        interfaces->items[place] = chosen;
        interfaces->items[place].is_rail = true;
        return true;
    }
    return error_set(error, "-I: there is no interface %s; did you mean %s?", name,
                     nearest.best ? nearest.best : "lo");
}

bool interfaces_choose(struct interfaces *interfaces, const char *list, struct error *error)
{
    char *copy = memory_copy_text(list), *rest = NULL;
    size_t count = 0;
    bool good = true;
    VECTOR_EACH (interface, interfaces)
        interface->is_rail = false;
    for (const char *name = strtok_r(copy, ", ;", &rest); name && good;
         name = strtok_r(NULL, ", ;", &rest))
        good = choose(interfaces, name, count++, error);
    free(copy);
    return good && (count || error_usage(error, "-I names no interface; write -I ib0,ib1"));
}

const struct interface *interfaces_find_owner(const struct interfaces *interfaces,
                                              const struct address *address)
{
    VECTOR_EACH (interface, interfaces)
        VECTOR_EACH (own, &interface->addresses)
            if (address_equals(&own->address, address))
                return interface;
    return NULL;
}

struct address interface_pick_address(const struct interface *interface,
                                      const struct address *target)
{
    struct address best = {0};
    VECTOR_EACH (own, &interface->addresses)
        if (address_common_bits(&own->address, target) > address_common_bits(&best, target))
            best = own->address;
    return best;
}

void interfaces_free(struct interfaces *interfaces)
{
    VECTOR_EACH (interface, interfaces)
        VECTOR_FREE(&interface->addresses);
    VECTOR_FREE(interfaces);
}
