// SPDX-License-Identifier: GPL-2.0-or-later
/* One rule, followed on every row: when it fires, and when it resolves. */
#ifndef IBTOP_MODEL_ALARM_H
#define IBTOP_MODEL_ALARM_H

#include "model/monitor.h"
#include "model/rule.h"

struct alarm_state {
    const struct subject *subject; /* for which `selected` was decided; only to compare */
    bool selected, holds, firing;
    double held_seconds;
};

/* Zeroed, with `rule` set, it is ready. */
struct alarm {
    struct rule rule;
    VECTOR(struct alarm_state) states; /* by row index */
    int64_t wall_ns;                   /* of the latest period */
    bool has_judged;                   /* some row has had a value for it */
};

struct alarm_event {
    const struct alarm *alarm;
    const struct row *row;
    bool firing;      /* or else resolved */
    double value;     /* in base units */
    const char *word; /* in its place, for a KIND_TEXT metric; else NULL */
};

struct alarm_events {
    VECTOR_OF(struct alarm_event);
};

/* Call it once for each finished period. Adds what fired and resolved in it to `events`. */
void alarm_update(struct alarm *alarm, const struct monitor *monitor, struct alarm_events *events);
/* Forgets what fires, as when a replay jumps. */
void alarm_reset(struct alarm *alarm);
void alarm_free(struct alarm *alarm);

#endif
