// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a plan: probers on threads, while the main thread tells of progress and waits for Ctrl-C. */
#ifndef IBTOP_PING_SWEEP_H
#define IBTOP_PING_SWEEP_H

#include "ping/plan.h"

/* Called a few times a second. Returns false to stop the sweep. */
typedef bool sweep_progress(void *context, size_t finished, size_t failed, size_t total);

/* Fills in the plan's links; those that an interrupt cut off stay untested. */
bool sweep_run(struct ping_plan *plan, sweep_progress *progress, void *context, bool *interrupted,
               struct error *error);

#endif
