// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What the screens need to know of all rows, gathered once for each period, so that a key never has
 * to walk the cells of a whole fabric.
 */
#ifndef IBTOP_TUI_OVERVIEW_H
#define IBTOP_TUI_OVERVIEW_H

#include "model/finding_tracker.h"
#include "tui/trend.h"

/* One row in brief. A number that isn't known is NaN. */
struct gist {
    double use, rx, tx, wait;
    double error_rate, new_errors, errors; /* sums over its error counters */
    uint8_t mark;                          /* 0, or 1 + the severity of its worst finding */
    bool is_late, has_stuck;
};

/* Links count as ports. */
struct census {
    size_t ports, up, unmeasured;
    double rx, tx;
    bool has_ports, has_links, has_hosts, has_gpus, has_states;
    bool has_metric[METRIC_COUNT]; /* some row's device has it */
};

/* A zeroed one is empty. */
struct overview {
    VECTOR(struct gist) gists; /* by row index */
    struct finding_tracker findings;
    struct census census;
    uint64_t late_before; /* values from periods before this one are too old to show */
    /* The update that is under way: */
    struct census draft;
    size_t done, rows;
    bool is_updating;
};

/* Gives each new row a gist in which nothing is known. */
void overview_cover(struct overview *overview, const struct monitor *monitor);
/*
 * Starts an update, or takes it a step further; `is_updating` is false once it is complete. In
 * between, some gists are still those of the period before.
 */
void overview_update(struct overview *overview, const struct monitor *monitor,
                     const struct trend *trend);
void overview_free(struct overview *overview);

static inline const struct gist *overview_gist(const struct overview *overview,
                                               const struct row *row)
{
    return &overview->gists.items[row->index];
}

/* A port, or a link; but not a retired one. */
bool overview_is_port(const struct row *row);
/* The latest value, or NaN if it is unknown or too old. */
double overview_value(const struct overview *overview, const struct row *row,
                      enum metric_id metric);
/* How much a counter has grown since the start, or NaN. `cell` may be NULL. */
double overview_growth(const struct cell *cell);
/* A sum to which NaN adds nothing, and which is NaN until something is added. */
double overview_sum(double sum, double value);

#endif
