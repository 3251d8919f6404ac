// SPDX-License-Identifier: GPL-2.0-or-later
/* A port's hw_counters: by one netlink call where that works, else from their files. */
#ifndef IBTOP_SOURCE_HEALTH_DRIVER_H
#define IBTOP_SOURCE_HEALTH_DRIVER_H

#include "source/counter_file.h"
#include "source/port.h"
#include "source/probe.h"
#include "source/tally.h"

struct hw_counter {
    char *name;
    enum metric_id metric; /* METRIC_COUNT if it is part of none */
    struct counter_file file;
};

/* Zeroed, it is ready. */
struct health_driver {
    bool is_open;
    VECTOR(struct hw_counter) counters;
    metric_groups groups; /* those that any of them belongs to */
    bool by_netlink;
    uint32_t device_index;
    struct backoff netlink_backoff;
};

/* Adds to the tally, and for GROUP_DRIVER to the sample's latest reading. */
void health_driver_read(struct health_driver *driver, const struct sysroot *root,
                        const struct port *port, const struct tick *tick, struct tally *tally,
                        struct sample *sample);
/* Leaves it ready again. */
void health_driver_close(struct health_driver *driver);

#endif
