// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/neighbour.h"

/* Without an object nothing else here is called. */
struct neighbours *neighbours_open(struct error *error)
{
    error_needs_library(error, "ibtop ping", "libmnl");
    return NULL;
}

void neighbours_close(struct neighbours *neighbours)
{
    (void)neighbours;
}

bool neighbours_read_table(struct neighbours *neighbours, uint8_t family, unsigned interface_index,
                           struct neighbour_table *table)
{
    (void)neighbours, (void)family, (void)interface_index, (void)table;
    return false;
}

bool neighbours_list(struct neighbours *neighbours, uint8_t family, struct neighbour_keys *keys,
                     uint32_t *permanent)
{
    (void)neighbours, (void)family, (void)keys, *permanent = 0;
    return false;
}

bool neighbours_is_routed(struct neighbours *neighbours, const struct neighbour_key *key,
                          const struct address *source)
{
    (void)neighbours, (void)key, (void)source;
    return false;
}

bool neighbours_may_remove(struct neighbours *neighbours)
{
    (void)neighbours;
    return false;
}

void neighbours_remove(struct neighbours *neighbours, const struct neighbour_key *key)
{
    (void)neighbours, (void)key;
}
