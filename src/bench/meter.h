// SPDX-License-Identifier: GPL-2.0-or-later
/* Watches ports and interfaces with the monitor's own sampler while a worker runs. */
#ifndef IBTOP_BENCH_METER_H
#define IBTOP_BENCH_METER_H

#include "model/monitor.h"
#include "sample/feed.h"
#include "source/sysfs.h"

struct meter_rates {
    VECTOR_OF(double);
};

struct meter_gauge {
    char *name;                /* mlx5_0:1, or an interface such as eth0 */
    struct meter_rates rx, tx; /* bits a second, in each period in which they were known */
    double most_packets;       /* a second; NAN if unknown */
};

/* Zeroed, it is ready for meter_add. */
struct meter {
    struct feed *feed;
    struct monitor monitor;
    struct feed_listener listener;
    VECTOR(struct meter_gauge) gauges;
    uint64_t samples; /* the baseline too */
    bool has_ended;
};

void meter_add(struct meter *meter, const struct sysroot *root, const char *name);
bool meter_start(struct meter *meter, struct loop *loop, struct error *error);
/* NULL if it wasn't added. */
const struct meter_gauge *meter_find(const struct meter *meter, const char *name);
/* The rate that was kept up, without the start and the end; NAN if unknown. */
double meter_sustained(const struct meter_rates *rates);
/* Adds "symbol_errors +3, ..." or "none"; nothing if no error counter could be read. */
void meter_list_errors(const struct meter *meter, const char *name, struct buffer *out);
void meter_free(struct meter *meter);

#endif
