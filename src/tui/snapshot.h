// SPDX-License-Identifier: GPL-2.0-or-later
/* The model as it was when the user paused, to look around in while sampling goes on. */
#ifndef IBTOP_TUI_SNAPSHOT_H
#define IBTOP_TUI_SNAPSHOT_H

#include "tui/trend.h"

struct snapshot {
    struct monitor monitor;
    struct trend trend;
};

/* A large fabric takes long to copy and to free, so both go in steps, until they return true. */
struct snapshot *snapshot_new(const struct monitor *monitor, const struct trend *trend);
/* The monitor must be as it was at snapshot_new. */
bool snapshot_fill(struct snapshot *snapshot, const struct monitor *monitor);
/* The last step frees the snapshot itself. Takes NULL too. */
bool snapshot_free(struct snapshot *snapshot);

#endif
