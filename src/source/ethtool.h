// SPDX-License-Identifier: GPL-2.0-or-later
/* A network interface's driver statistics, as 'ethtool -S' shows them. Any user may read them. */
#ifndef IBTOP_SOURCE_ETHTOOL_H
#define IBTOP_SOURCE_ETHTOOL_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* A zeroed one is empty. */
struct ethtool_values {
    struct ethtool_stats *reply;
    const uint64_t *items;
    size_t count;
};

/* Adds their names. False if the interface has none. */
bool ethtool_list_names(const char *netdev, struct strings *names);
/* Their values, in the same order. False too if there are no longer `count` of them. */
bool ethtool_read_values(const char *netdev, size_t count, struct ethtool_values *values);
void ethtool_free_values(struct ethtool_values *values);

#endif
