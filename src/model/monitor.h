// SPDX-License-Identifier: GPL-2.0-or-later
/* All rows, brought up to date by each sample. A period is the time between two published samples.
 */
#ifndef IBTOP_MODEL_MONITOR_H
#define IBTOP_MODEL_MONITOR_H

#include "base/map.h"
#include "model/row.h"

enum {
    MONITOR_ROW_MAX = 1 << 18
};

struct rows {
    VECTOR_OF(struct row *);
};

/* A zeroed monitor is empty. */
struct monitor {
    struct rows rows;      /* ports and links in natural order, then GPUs */
    uint64_t period;       /* from 1 */
    int64_t wall_ns;       /* when the period ended */
    int64_t start_wall_ns; /* when the totals began */
    bool baseline;   /* the period is a baseline: it has states and raw counters, but no rates */
    bool overflowed; /* subjects past MONITOR_ROW_MAX were left out */
    char host[72];   /* for subjects without FACT_HOST */
    bool has_kind[SUBJECT_KIND_COUNT]; /* some row has had such a subject */
    bool has_processes;
    struct processes processes;
    /* If set, called every few thousand rows of a large sample. It may look, and call monitor_zero.
     */
    void (*on_long_work)(struct monitor *monitor);
    struct map by_name;
    bool open, unsorted;
};

void monitor_apply(struct monitor *monitor, const struct sample *sample);
/* Counts totals and peaks from now. */
void monitor_zero(struct monitor *monitor);
void monitor_free(struct monitor *monitor);

const struct row *monitor_find(const struct monitor *monitor, const char *name);
const char *monitor_host_of(const struct monitor *monitor, const struct row *row);
/* A value of this very period. Streams and alerts use these, so that nothing counts twice. */
bool monitor_value(const struct monitor *monitor, const struct row *row, enum metric_id metric,
                   double *value);
/* Puts the highest latest value first, and unknown ones last; equal ones keep natural order. */
void rows_sort(struct rows *rows, enum metric_id metric);

#endif
