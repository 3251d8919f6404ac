// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Probes one share of a plan's links, on a thread of its own.
 *
 * A link is cold until its first reply: ARP is at work then, here, in routers and at the far end.
 * A cold probe gets longer, and the first is sent twice if need be. If that may have shown in the
 * result, the link starts again, warm.
 */
#ifndef IBTOP_PING_PROBER_H
#define IBTOP_PING_PROBER_H

#include "ping/plan.h"

#include <stdatomic.h>

struct prober_control {
    atomic_bool stop;
    atomic_size_t finished, failed; /* links */
};

struct prober;

/* It takes the links whose local rail leaves `share` when divided by `share_count`. */
struct prober *prober_new(struct ping_plan *plan, size_t share, size_t share_count,
                          struct prober_control *control, struct error *error);
/* Fills in its links. */
void prober_run(struct prober *prober);
void prober_free(struct prober *prober);

#endif
