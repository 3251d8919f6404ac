// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Another host's clocks, as seen from here. A line's delay only ever makes the host look behind, so
 * the line with the least delay tells how the two monotonic clocks stand.
 */
#ifndef IBTOP_CLUSTER_REMOTE_CLOCK_H
#define IBTOP_CLUSTER_REMOTE_CLOCK_H

#include "cluster/relay.h"

/* A zeroed one knows nothing. */
struct remote_clock {
    uint64_t lines;
    int64_t ahead_ns; /* its monotonic clock, less ours */
    int64_t heard_ns, steady_since_ns;
    int64_t skew_ns; /* its time of day, less ours; 0 unless that is clearly off */
};

/* A line that was sent at `theirs` has come at `ours`. Returns whether `skew_ns` has changed. */
bool remote_clock_update(struct remote_clock *clock, struct relay_time theirs,
                         struct relay_time ours);

#endif
