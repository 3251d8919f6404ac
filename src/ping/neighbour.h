// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel's neighbour (ARP and NDP) tables, by netlink. One object serves one thread. */
#ifndef IBTOP_PING_NEIGHBOUR_H
#define IBTOP_PING_NEIGHBOUR_H

#include "base/error.h"
#include "base/memory.h"
#include "source/address.h"

struct neighbour_key {
    struct address address;
    unsigned interface_index;
};

struct neighbour_keys {
    VECTOR_OF(struct neighbour_key);
};

/* One family's table. Its size and limits are shared by all network namespaces. */
struct neighbour_table {
    uint32_t entries;
    uint32_t soft_limit, limit; /* gc_thresh2 and gc_thresh3 */
    int64_t reachable_ns, stale_ns, retransmit_ns;
};

struct neighbours;

struct neighbours *neighbours_open(struct error *error);
/* Sends the removals that are still queued. */
void neighbours_close(struct neighbours *neighbours);
/* The times are those of one interface. */
bool neighbours_read_table(struct neighbours *neighbours, uint8_t family, unsigned interface_index,
                           struct neighbour_table *table);
/* Adds the entries that are in use, and counts the permanent ones, which no limit applies to. */
bool neighbours_list(struct neighbours *neighbours, uint8_t family, struct neighbour_keys *keys,
                     uint32_t *permanent);
/* Whether a packet to it goes by a gateway, and so makes no entry of its own. */
bool neighbours_is_routed(struct neighbours *neighbours, const struct neighbour_key *key,
                          const struct address *source);
bool neighbours_may_remove(struct neighbours *neighbours);
/* Queues it: removals go in batches, and before the table is read. */
void neighbours_remove(struct neighbours *neighbours, const struct neighbour_key *key);

#endif
