// SPDX-License-Identifier: GPL-2.0-or-later
/* A monitor's ports, gathered by their host and by their rail: the same DEVICE:PORT on all hosts.
 */
#ifndef IBTOP_MODEL_HOST_VIEW_H
#define IBTOP_MODEL_HOST_VIEW_H

#include "model/monitor.h"

struct rail_view {
    size_t hosts, up;          /* that have the port and answer; on which it is up */
    uint64_t usual_bits_per_s; /* the link rate of more than half of them, if there is one */
    size_t usual;              /* how many have it */
};

struct port_view {
    const struct row *row;
    struct rail_view *rail;
};

struct host_view {
    const char *name;
    VECTOR(struct port_view) ports;
};

struct host_views {
    VECTOR_OF(struct host_view *);
    struct map by_name, rails;
};

/* Of the latest period. Only ports with FACT_HOST count. */
void host_views_build(struct host_views *views, const struct monitor *monitor);
void host_views_free(struct host_views *views);

#endif
