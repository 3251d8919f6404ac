// SPDX-License-Identifier: GPL-2.0-or-later
/* A port's traffic counters in sysfs, wherever its driver keeps them. */
#ifndef IBTOP_SOURCE_TRAFFIC_SYSFS_H
#define IBTOP_SOURCE_TRAFFIC_SYSFS_H

#include "source/counter_file.h"
#include "source/port.h"
#include "source/traffic.h"

enum {
    TRAFFIC_PARTS = 2
};

struct traffic_sysfs {
    const struct family *family; /* NULL if the port has no counters */
    struct counter_file files[TRAFFIC_COUNTERS][TRAFFIC_PARTS];
    uint8_t bytes_per_unit;
    bool has_worked;
    int64_t cache_ns; /* for how long the kernel may give an old value */
    int64_t last_read_ns;
    struct traffic last; /* the latest reading that wasn't a repeat */
};

/* Looks only at which files exist. */
void traffic_sysfs_open(struct traffic_sysfs *source, const struct sysroot *root,
                        const struct port *port);
void traffic_sysfs_read(struct traffic_sysfs *source, const struct sysroot *root,
                        const struct port *port, struct traffic *traffic);
/* Whether the port has ever carried traffic. Keeps nothing open, and makes no port query. */
bool traffic_sysfs_has_counted(const struct sysroot *root, const struct port *port);
void traffic_sysfs_close(struct traffic_sysfs *source);

#endif
