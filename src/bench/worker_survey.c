// SPDX-License-Identifier: GPL-2.0-or-later
/* Describes this host's rails and GPUs, and measures what its ports already carry. */
#include "bench/worker.h"

#include "base/child.h"
#include "base/text.h"
#include "bench/meter.h"
#include "source/gid.h"
#include "source/gpu.h"
#include "source/interface.h"
#include "source/netdev.h"
#include "source/selection.h"

#include <math.h>
#include <string.h>

enum {
    SURVEY_SAMPLES = 3,
    ASSUMED_PACKET_BITS = 8 * 1024 /* where a driver counts no bytes */
};

struct found_port {
    char name[PORT_NAME_SIZE], port_name[PORT_NAME_SIZE];
    char netdev[IF_NAMESIZE];
    char address[ADDRESS_TEXT_SIZE];
    struct link link;
    int gid, numa;
    bool shares_subnet, is_named;
};

struct found_ports {
    VECTOR_OF(struct found_port);
};

static int find_gid(const struct sysroot *root, const struct port *port)
{
    struct gid_choice gid;
    return port->layer == LAYER_ETHERNET && gid_choose(root, port, &gid) ? gid.index : -1;
}

static int read_numa(const struct sysroot *root, const char *folder, const char *name)
{
    uint64_t node = 0;
    return sysfs_read_u64(root, &node, "%s/%s/device/numa_node", folder, name) && node < INT16_MAX
               ? (int)node
               : -1;
}

static size_t count_members(const struct sysroot *root, const char *netdev)
{
    char bond[IF_NAMESIZE], members[1024];
    size_t count = 1;
    if (netdev_find_bond(root, netdev, bond, sizeof(bond)) &&
        sysfs_read(root, members, sizeof(members), "/sys/class/net/%s/bonding/slaves", bond))
        for (const char *space = members; *space && (space = strchr(space + 1, ' '));)
            count++;
    return count;
}

static bool list_ports(const struct sysroot *root, const char *spec, struct found_ports *found,
                       struct error *error)
{
    struct selection selection = {0};
    struct ports ports = {0};
    struct strings warnings = {0};
    const bool good = (!*spec || spec_parse(&selection.spec, spec, error)) &&
                      selection_resolve(&selection, root, &ports, &warnings, error);
    VECTOR_EACH (port, &ports) {
        enum port_standing standing = STANDING_MATCHED;
        selection_takes(&selection, &ports, port, &standing);
        if (standing != STANDING_NAMED &&
            (port->role != ROLE_REAL || port_manages_nvswitch(root, port)))
            continue;
        struct found_port added = {.link = port_read_link(root, port),
                                   .gid = find_gid(root, port),
                                   .numa = read_numa(root, PORT_CLASS_PATH, port->device),
                                   .is_named = standing == STANDING_NAMED};
        text_copy(added.name, sizeof(added.name), port->name);
        text_copy(added.netdev, sizeof(added.netdev), port->netdev);
        VECTOR_PUSH(found, added);
    }
    spec_free(&selection.spec);
    strings_free(&warnings);
    VECTOR_FREE(&ports);
    return good;
}

/* Then the routing table alone would send every rail's traffic out of one interface. */
static bool shares_subnet(const struct interfaces *all, const struct interface *interface,
                          const struct address *address)
{
    VECTOR_EACH (other, all)
        VECTOR_EACH (own, &other->addresses)
            if (other != interface &&
                address_common_bits(&own->address, address) >= own->prefix_bits)
                return true;
    return false;
}

static struct found_port describe_interface(const struct sysroot *root,
                                            const struct interfaces *all,
                                            const struct interface *interface)
{
    struct address address =
        interface_pick_address(interface, &(struct address){.family = AF_INET});
    struct found_port found = {.gid = -1,
                               .numa = read_numa(root, "/sys/class/net", interface->name)};
    if (!address.family)
        address = interface->addresses.items->address;
    if (interface->has_port) {
        found.link = port_read_link(root, &interface->port);
        found.numa = read_numa(root, PORT_CLASS_PATH, interface->port.device);
        text_copy(found.port_name, sizeof(found.port_name), interface->port.name);
    } else {
        found.link = (struct link){.layer = LAYER_ETHERNET,
                                   .bits_per_s = netdev_read_rate(root, interface->name)};
    }
    found.link.state = interface->has_carrier ? LINK_UP : LINK_DOWN;
    found.shares_subnet = shares_subnet(all, interface, &address);
    text_copy(found.name, sizeof(found.name), interface->name);
    text_copy(found.netdev, sizeof(found.netdev), interface->name);
    address_format(found.address, &address);
    return found;
}

static bool list_interfaces(const struct sysroot *root, const char *list, struct found_ports *found,
                            struct error *error)
{
    struct interfaces all = {0};
    const bool good =
        interfaces_list(root, &all, error) && (!*list || interfaces_choose(&all, list, error));
    VECTOR_EACH (interface, &all) {
        if (!good || !interface->is_rail)
            continue;
        VECTOR_PUSH(found, describe_interface(root, &all, interface));
        found->items[found->count - 1].is_named = *list;
    }
    interfaces_free(&all);
    return good && (found->count || error_set(error, "no interface with an address looks like a "
                                                     "rail; name them with --device"));
}

static double find_load(const struct meter *meter, const char *name)
{
    const struct meter_gauge *gauge = meter_find(meter, name);
    if (!gauge)
        return NAN;
    const double load = fmax(meter_sustained(&gauge->rx), meter_sustained(&gauge->tx));
    return isnan(load) ? gauge->most_packets * ASSUMED_PACKET_BITS : load;
}

static void send_port(const struct sysroot *root, const struct meter *meter,
                      const struct found_port *port)
{
    struct buffer line = {0};
    buffer_add(&line, "port");
    protocol_add(&line, port->name);
    protocol_add_number(&line, port->link.state);
    protocol_add_number(&line, port->link.layer);
    protocol_add_number(&line, port->link.bits_per_s ? (double)port->link.bits_per_s : NAN);
    protocol_add_number(&line,
                        fmax(find_load(meter, port->name), find_load(meter, port->port_name)));
    protocol_add_number(&line, port->gid);
    protocol_add_number(&line, port->numa);
    protocol_add_number(&line, (double)count_members(root, port->netdev));
    protocol_add(&line, port->address);
    protocol_add(&line, port->shares_subnet ? port->netdev : "");
    protocol_add_number(&line, port->is_named);
    protocol_send(&line);
}

static void send_rest(const struct worker *worker, const char *tool)
{
    struct gpus gpus = {0};
    struct buffer line = {0};
    gpus_list(worker->root, &gpus);
    VECTOR_EACH (gpu, &gpus) {
        buffer_add(&line, "gpu");
        protocol_add_number(&line, gpu->pci.numa_node);
        protocol_send(&line);
    }
    gpus_free(&gpus);
    buffer_add(&line, "surveyed");
    protocol_add_number(&line, !*tool || child_is_installed(tool));
    protocol_add_number(&line, worker_read_kernel_log(worker, INFINITY));
    protocol_send(&line);
}

bool worker_survey(struct worker *worker, const char *const *order, struct error *error)
{
    const char *tool = order[0], *devices = order[2];
    struct found_ports ports = {0};
    struct meter meter = {0};
    /* The GPU tests, which name no tool, also run on a host without an adapter. */
    bool good = (protocol_integer(order[1]) == 1 ? list_interfaces : list_ports)(
                    worker->root, devices, &ports, error) ||
                !*tool;
    VECTOR_EACH (port, &ports) {
        if (port->link.state != LINK_UP)
            continue;
        meter_add(&meter, worker->root, port->name);
        meter_add(&meter, worker->root, port->port_name);
    }
    good = good && meter_start(&meter, worker->loop, error);
    while (good && !meter.has_ended && meter.samples < SURVEY_SAMPLES && !worker->is_stopping)
        loop_step(worker->loop);
    for (size_t i = 0; good && i < ports.count; i++)
        send_port(worker->root, &meter, &ports.items[i]);
    if (good)
        send_rest(worker, tool);
    meter_free(&meter);
    VECTOR_FREE(&ports);
    return good;
}
