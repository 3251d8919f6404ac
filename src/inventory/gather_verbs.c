// SPDX-License-Identifier: GPL-2.0-or-later
/* A port's RDMA MTU, which sysfs doesn't show. */
#include "inventory/gather.h"

#include "base/text.h"
#include "base/thread.h"
#include "source/port_events.h"

#include <infiniband/verbs.h>

enum {
    /* Opening an adapter takes tens of milliseconds, so this many are opened side by side. */
    QUERIES_AT_ONCE = 12,
    LARGEST_MTU = 4096,
    SMALLEST_MTU = 256
};

struct query {
    const struct port *port;
    struct part *part;
    struct ibv_port_attr attributes;
    bool is_answered, has_thread;
    pthread_t thread;
};

static void *ask(void *argument)
{
    struct query *query = argument;
    struct port_events device = {0};
    query->is_answered =
        port_events_open(&device, query->port) &&
        ibv_query_port(device.context, (uint8_t)query->port->number, &query->attributes) == 0;
    port_events_close(&device);
    return NULL;
}

static uint64_t bytes_of(enum ibv_mtu mtu)
{
    return mtu < IBV_MTU_4096 ? (uint64_t)SMALLEST_MTU << mtu >> 1 : LARGEST_MTU;
}

static void finish(struct query *queries, size_t count)
{
    for (struct query *query = queries; query < queries + count; query++) {
        if (query->has_thread)
            pthread_join(query->thread, NULL);
        else
            ask(query);
        if (!query->is_answered || !query->attributes.active_mtu)
            continue;
        part_set_number(query->part, TRAIT_RDMA_MTU, bytes_of(query->attributes.active_mtu));
        part_set_number(query->part, TRAIT_RDMA_MTU_MAX, bytes_of(query->attributes.max_mtu));
    }
}

/* mlx4 and mlx5 take theirs from the network interface's, by the kernel's iboe_get_mtu. */
static bool derive(const struct gathering *gathering, const struct port *port, struct part *part)
{
    enum {
        HEADER_BYTES = 96
    };
    uint64_t netdev_mtu = 0, mtu = LARGEST_MTU;
    if (port->layer != LAYER_ETHERNET || !text_starts_with(port->driver, "mlx") ||
        !sysfs_read_u64(gathering->root, &netdev_mtu, "/sys/class/net/%s/mtu", port->netdev) ||
        netdev_mtu < SMALLEST_MTU + HEADER_BYTES)
        return false;
    while (mtu + HEADER_BYTES > netdev_mtu)
        mtu /= 2;
    part_set_number(part, TRAIT_RDMA_MTU, mtu);
    part_set_number(part, TRAIT_RDMA_MTU_MAX, LARGEST_MTU);
    return true;
}

void gather_verbs(const struct gathering *gathering, const struct ports *ports)
{
    struct query queries[QUERIES_AT_ONCE];
    size_t count = 0;
    VECTOR_EACH (port, ports) {
        struct part *part = inventory_part(gathering->inventory, PART_PORT, port->name);
        if (!part_is(part, TRAIT_STATE, link_state_names[LINK_UP]) ||
            derive(gathering, port, part) || !gather_is_live(gathering, part, TRAIT_RDMA_MTU))
            continue;
        part_set_unread(part, TRAIT_RDMA_MTU,
                        "libibverbs can't query the port; needs its provider (ibverbs-providers), "
                        "the device node and locked memory");
        if (!part_is(part, TRAIT_NODE_ACCESS, "yes"))
            continue;
        queries[count] = (struct query){.port = port, .part = part};
        queries[count].has_thread = thread_start(&queries[count].thread, ask, &queries[count]);
        if (++count == QUERIES_AT_ONCE) {
            finish(queries, count);
            count = 0;
        }
    }
    finish(queries, count);
}
