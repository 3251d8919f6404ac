// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The 95th percentile of any number of values, in little memory. It is always one of the values,
 * and its rank is right to within a stated share. The method is Greenwald and Khanna's.
 */
#ifndef IBTOP_MODEL_PERCENTILE_H
#define IBTOP_MODEL_PERCENTILE_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

enum {
    PERCENTILE_BATCH = 32
};

/* Stands for `count` values up to `value`, whose rank may be up to `doubt` higher than they say. */
struct percentile_entry {
    double value;
    uint64_t count, doubt;
};

/* Zeroed, with `tolerance` set, it is ready. */
struct percentile {
    double tolerance; /* 0.001: the answer lies between the 94.9th and the 95.1th percentile */
    uint64_t total;
    uint64_t room; /* how large an entry's count and doubt may grow together */
    size_t limit;  /* of entries, before neighbours are merged */
    VECTOR(struct percentile_entry) entries;
    size_t waiting_count;
    double waiting[PERCENTILE_BATCH];
};

void percentile_add(struct percentile *percentile, double value);
/* By nearest rank. False if there are no values. */
bool percentile_95(struct percentile *percentile, double *value);
void percentile_clear(struct percentile *percentile);

#endif
