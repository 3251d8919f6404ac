// SPDX-License-Identifier: GPL-2.0-or-later
/* Gathers in a child process, which can be left behind if a driver hangs. */
#ifndef IBTOP_INVENTORY_APART_H
#define IBTOP_INVENTORY_APART_H

#include "inventory/gather.h"

typedef void gather_step(const struct gathering *gathering, void *context);

enum apart_result {
    APART_DONE,
    APART_NOT_STARTED, /* errno is the cause */
    APART_DIED,
    APART_TIMED_OUT
};

/* Runs `step` there, and takes over the traits that it sets on existing parts: all, or none. */
enum apart_result gather_apart(const struct gathering *gathering, gather_step *step, void *context,
                               int64_t timeout_ns);

#endif
