// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A port's peak and busy time, from counts a few milliseconds apart. A counter was read somewhere
 * between two times, so each stretch gives a least and a most rate. The peak is the highest of the
 * least rates: neither a cache nor a late wake-up can raise it above what really happened.
 */
#ifndef IBTOP_MODEL_BURST_H
#define IBTOP_MODEL_BURST_H

#include "model/rate.h"

#include <stddef.h>

enum {
    BURST_POINTS = 33
};

struct burst_point {
    struct count rx, tx;
};

/* The steps since the last quiet one. */
struct burst_run {
    size_t steps;
    double inner_seconds, last_seconds; /* all but the first and the last step; the last */
    double sending_seconds;             /* what its bytes take at line rate */
    double counted_seconds;             /* as busy, so far */
};

/* A zeroed one is empty. */
struct burst {
    struct burst_point points[BURST_POINTS];
    size_t count;
    struct burst_point undecided; /* where the stretch that is neither busy nor idle yet began */
    double believed_seconds;      /* the part of it that has been counted as busy */
    bool was_busy;                /* the stretch before it */
    bool stood_still, is_lumpy;
    uint64_t bits_per_s;
    double peak_percent, busy_seconds, seconds;
    struct burst_run run;
    double likely_seconds; /* busy too, if the peak proves that the port got there */
    uint64_t steps;
};

struct burst_result {
    bool known;
    double peak_percent, busy_percent;
    double pace_seconds; /* the mean time between counts */
};

void burst_add(struct burst *burst, const struct burst_point *point, uint64_t bits_per_s);
/* For the time since the last call. */
struct burst_result burst_take(struct burst *burst);

#endif
