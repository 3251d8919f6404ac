// SPDX-License-Identifier: GPL-2.0-or-later
/* The pauses and discards that a RoCE port's network interface counts, or its bond's members. */
#ifndef IBTOP_SOURCE_HEALTH_ETHERNET_H
#define IBTOP_SOURCE_HEALTH_ETHERNET_H

#include "source/ethtool.h"
#include "source/port.h"
#include "source/probe.h"
#include "source/tally.h"

/* One of ethtool's statistics that is of interest. */
struct statistic {
    size_t index;
    char name[40];
    enum metric_id metric, by_priority; /* it is part of each that isn't METRIC_COUNT */
};

struct interface {
    char name[IF_NAMESIZE];
    size_t statistic_count; /* all that the driver has */
    VECTOR(struct statistic) statistics;
    metric_groups groups; /* those that any of them belongs to */
    bool asks_dcb;
};

/* Zeroed, it is ready. */
struct health_ethernet {
    VECTOR(struct interface) interfaces;
    struct ethtool_values values;
    int64_t next_look_ns;
};

/* Whether the name is of interest; if so, it fills all but the index. */
bool statistic_recognise(const char *name, struct statistic *statistic);
/* Adds to the tally, and for GROUP_DRIVER to the sample's latest reading. */
void health_ethernet_read(struct health_ethernet *ethernet, const struct sysroot *root,
                          const struct port *port, const struct tick *tick, struct tally *tally,
                          struct sample *sample);
/* Leaves it ready again. */
void health_ethernet_close(struct health_ethernet *ethernet);

#endif
