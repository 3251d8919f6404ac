// SPDX-License-Identifier: GPL-2.0-or-later
/* The command that clears a counter that is stuck at its maximum. ibtop never runs it. */
#ifndef IBTOP_MODEL_STUCK_H
#define IBTOP_MODEL_STUCK_H

#include "model/row.h"

/* Where a counter is kept. */
struct stuck_place {
    const char *device; /* the local adapter that has the port; NULL to use any */
    uint32_t lid;       /* 0 if unknown */
    uint32_t port;
};

/* A counter's bit in perfquery's reset mask; 0 if PortCounters doesn't have it. */
uint32_t stuck_mask(enum metric_id metric);
/* Adds "perfquery -C mlx5_0 -P 1 -R 7 1 0x1", which clears only the counters in `mask`. */
void stuck_add_perfquery(struct stuck_place place, uint32_t mask, struct buffer *out);
/*
 * The same for a port's or link's metric, at each end where it is stuck; with METRIC_COUNT, for all
 * of the row's. For another host's port it starts with ssh. False if nothing is stuck.
 */
bool stuck_add_command(const struct row *row, enum metric_id metric, struct buffer *out);

#endif
