// SPDX-License-Identifier: GPL-2.0-or-later
/* Raw counts, and the one place that decides what the step between two of them means. */
#ifndef IBTOP_MODEL_RATE_H
#define IBTOP_MODEL_RATE_H

#include <stdbool.h>
#include <stdint.h>

enum value_status {
    VALUE_KNOWN,
    VALUE_PENDING, /* not read this time, or read only once so far */
    VALUE_MISSING, /* there is no such counter */
    VALUE_DENIED,
    VALUE_UNREADABLE,
    VALUE_GONE,
    VALUE_STUCK,
    VALUE_RESET,
    VALUE_RESTARTED, /* its source changed, or its device came back */
    VALUE_UNTIMED,   /* the growth is known, but not closely enough when it happened */
    VALUE_NO_LINK_RATE,
    VALUE_STATUS_COUNT
};

/* One word for each, as it stands in recordings, JSON and on the screen. */
extern const char *const value_status_names[VALUE_STATUS_COUNT];

/* How a counter behaves at its top. */
struct counter_shape {
    uint8_t bits;
    /* PMA counters stop there; a value above it shows a wider counter. Drivers' ones may wrap. */
    bool sticks;
    uint8_t scale; /* base units for each step: 4 for InfiniBand's data words */
};

/* A counter's value at some moment between two monotonic times. */
struct count {
    uint64_t raw;
    int64_t before_ns, after_ns;
    uint32_t epoch; /* counts from different epochs have nothing to do with each other */
    struct counter_shape shape;
};

struct step {
    enum value_status status;
    double amount, seconds; /* for VALUE_KNOWN and VALUE_UNTIMED */
    /* How far each end may be from where it is taken to be; 0 if the step is timed well enough. */
    float start_doubt_s, end_doubt_s;
};

static inline bool status_has_amount(enum value_status status)
{
    return status == VALUE_KNOWN || status == VALUE_UNTIMED;
}

bool count_is_stuck(const struct count *count);
/* The doubt about a count's time that a scheduler's ordinary jitter is allowed, over such a span.
 */
int64_t rate_tolerance_ns(int64_t span_ns);
/* Whether a rate over that span may be shown in spite of such a doubt. */
bool rate_bears_doubt(int64_t doubt_ns, int64_t span_ns);
struct step rate_step(const struct count *earlier, const struct count *later);

#endif
