// SPDX-License-Identifier: GPL-2.0-or-later
/* The model as it was when the user paused, to look around in while sampling goes on. */
#ifndef IBTOP_TUI_SNAPSHOT_H
#define IBTOP_TUI_SNAPSHOT_H

#include "tui/trend.h"

struct snapshot {
    struct monitor monitor;
    struct trend trend;
};

struct snapshot *snapshot_new(const struct monitor *monitor, const struct trend *trend);
/* Takes NULL too. */
void snapshot_free(struct snapshot *snapshot);

#endif
