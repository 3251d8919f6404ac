// SPDX-License-Identifier: GPL-2.0-or-later
/* What is known of one subject: its latest rates and levels, and its totals. */
#ifndef IBTOP_MODEL_ROW_H
#define IBTOP_MODEL_ROW_H

#include "base/buffer.h"
#include "model/sample.h"

enum {
    CELL_RECENT_S = 5
};

/* The latest count of a counter. */
struct last_count {
    struct count count;
    bool known;      /* the latest read gave it */
    bool comparable; /* the next count may be compared with it */
};

/* One metric of one row. */
struct cell {
    /* Of the latest period in which it was read: */
    uint64_t period;
    enum value_status status;
    bool is_joined;             /* the next step starts where the latest one ended */
    double amount;              /* how much a counter grew; for a level, level x seconds */
    double seconds;             /* the time that `amount` covers */
    double value;               /* a counter's rate a second, or a level; in base units */
    float doubt_s, end_doubt_s; /* about `seconds`: in all, and at the latest step's end */
    /* Since the start, or since monitor_zero; see cell_mean: */
    double total, total_seconds;
    double peak;
    int64_t peak_wall_ns; /* 0 until a value has been known */
    /* Sums that fade over about CELL_RECENT_S seconds; see cell_recent: */
    double recent_amount, recent_seconds;
    int64_t grew_wall_ns; /* when a counter last grew; 0 if it hasn't since the start */
    struct last_count near, *far;
};

struct driver_counter {
    char *name;
    struct cell cell;
};

struct row {
    const struct subject *subject;
    size_t index; /* from 0, in order of arrival, and never reused: for outputs' own arrays */
    struct link link;
    bool has_had_state, has_been_up;
    uint64_t link_drops;    /* times seen to leave LINK_UP, since the start or monitor_zero */
    int64_t link_wall_ns;   /* when its state last changed; 0 if never */
    int64_t errors_wall_ns; /* when a counter of GROUP_ERRORS last grew; 0 if none has */
    uint64_t period;        /* the latest in which it was read */
    double seconds;         /* the time that this period covers for it; 0 at its first reading */
    char *problem;          /* from that period's readings, or NULL */
    char *holders;          /* see METRIC_HOLDERS */
    int64_t read_ns;        /* the middle of its latest reading, on its source's clock */
    double capacity_bits;   /* what the link could have carried in that period */
    double capacity_seconds;
    struct columns present; /* the metrics that have a cell */
    struct cell *cells[METRIC_COUNT];
    VECTOR(struct driver_counter) driver_counters;
};

struct row *row_new(const struct subject *subject, size_t index);
void row_free(struct row *row);

/* The status of the latest value, however old. A screen shows these. */
enum value_status row_status(const struct row *row, enum metric_id metric);
static inline bool row_latest(const struct row *row, enum metric_id metric, double *value)
{
    const struct cell *cell = row->cells[metric];
    if (!cell || cell->status != VALUE_KNOWN)
        return false;
    *value = cell->value;
    return true;
}
/* A KIND_TEXT metric; NULL if unknown. */
const char *row_text(const struct row *row, enum metric_id metric);
/* The device's own total of a counter, in base units, both ends added. False if stuck, too. */
bool row_counter(const struct row *row, enum metric_id metric, double *total);
/* Over all the time in which it was known. `cell` may be NULL. */
bool cell_mean(const struct cell *cell, double *mean);
/* The mean of the last few seconds; false if under half a second of them is known. `cell` may be
 * NULL. */
bool cell_recent(const struct cell *cell, double *mean);
/* Whether it has only ever been down, and the user didn't ask for it: an uncabled second port. */
bool row_is_unused(const struct row *row);
/* Whether other rows have taken its place: a renamed link, or a silent host that has answered. */
bool row_is_retired(const struct row *row);
/* Whether a subject of this kind can have the metric at all. */
bool metric_suits(enum metric_id metric, enum subject_kind kind);

/* For the monitor: */
void row_apply(struct row *row, const struct sample *sample, const struct reading *reading,
               uint64_t period);
void row_apply_driver_counter(struct row *row, const struct reading *reading,
                              const struct driver_datum *datum);
void row_set_level(struct row *row, enum metric_id metric, double level);
void row_set_unknown(struct row *row, enum metric_id metric, enum value_status status);
void row_close_period(struct row *row, int64_t wall_ns);
void row_forget_counts(struct row *row);
void row_zero(struct row *row);

#endif
