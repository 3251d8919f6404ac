// SPDX-License-Identifier: GPL-2.0-or-later
/* When samples are due. They lie on a grid, so they don't drift. No clock. */
#ifndef IBTOP_SAMPLE_PACER_H
#define IBTOP_SAMPLE_PACER_H

#include "sample/feed.h"

struct pacer {
    int64_t interval_ns;
    int64_t grid_ns;  /* the grid point of the next sample */
    int64_t due_ns;   /* the same, but for a short last interval */
    int64_t end_ns;   /* 0 for ever */
    uint64_t by_time; /* samples left until the end */
    uint64_t by_count;
    bool done;
};

void pacer_start(struct pacer *pacer, const struct schedule *schedule, int64_t now_ns);
/* The due sample was taken at `taken_ns`. */
void pacer_advance(struct pacer *pacer, int64_t taken_ns);
/* `last_ns` is when the last sample was due. */
void pacer_set_interval(struct pacer *pacer, int64_t interval_ns, int64_t last_ns);
/* Makes the next sample the last, and due at once. */
void pacer_wind_up(struct pacer *pacer, int64_t now_ns);

#endif
