// SPDX-License-Identifier: GPL-2.0-or-later
/* Links or ports summed by the switch or the host that they belong to. */
#ifndef IBTOP_TUI_GROUPS_H
#define IBTOP_TUI_GROUPS_H

#include "tui/overview.h"

enum grouping {
    BY_SWITCH,
    BY_HOST
};

enum {
    RAILS_MAX = 32
};

/* Numbers that aren't known are NaN. rx and tx are as the group sees them. */
struct group {
    const char *name;
    const struct row *first;
    size_t members, up, measured;
    double rx, tx, wait, new_errors, errors;
    double use_sum, use_least, use_most;
    uint8_t mark;
};

/* The same adapter port on every host. */
struct rail {
    const char *device;
    const char *port;
};

/* A zeroed one is empty. It points into the monitor, so it lasts until the next sample. */
struct groups {
    VECTOR_OF(struct group);         /* in natural order */
    VECTOR(const struct row *) next; /* BY_HOST: by row index, the group's next member */
    struct rail rails[RAILS_MAX];    /* BY_HOST: in natural order */
    size_t rail_count;
};

void groups_build(struct groups *groups, enum grouping grouping, const struct monitor *monitor,
                  const struct overview *overview);
void groups_free(struct groups *groups);
/* The group at a row's near or far end; NULL if there is none of that kind. */
const char *groups_name_at(const struct row *row, enum grouping grouping, bool far);
/* -1 if it is on none of them. */
int groups_rail_of(const struct groups *groups, const struct row *row);

#endif
