// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows a port's link with at most two port queries a second: each costs five firmware commands.
 */
#ifndef IBTOP_SOURCE_LINK_POLL_H
#define IBTOP_SOURCE_LINK_POLL_H

#include "source/counter_file.h"
#include "source/port_events.h"

/* What the traffic counters suggest. */
enum link_hint {
    HINT_IDLE,    /* the state matters, the rate doesn't */
    HINT_MOVING,  /* it is up, and the rate matters */
    HINT_SUSPECT, /* they failed, fell, or outran the link: look at everything */
};

struct link_poll {
    struct link link;
    uint64_t drops; /* times seen to leave LINK_UP */
    struct port_events events;
    struct counter_file state_file, rate_file; /* the two that are read again and again */
    char rate_text[64];
    int64_t paid_ns; /* the queries so far are within the budget from this time on */
    int64_t next_ns, next_events_ns;
    int64_t full_ns; /* when everything was last read */
    bool urgent;
};

void link_poll_open(struct link_poll *poll, const struct sysroot *root, const struct port *port,
                    int64_t now_ns);
void link_poll_update(struct link_poll *poll, const struct sysroot *root, const struct port *port,
                      int64_t now_ns, enum link_hint hint);
void link_poll_close(struct link_poll *poll);

#endif
