// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Recent values of every row, for graphs. Its memory is bounded: the more rows there are, the fewer
 * periods it keeps. Values keep two to three digits, which is more than a graph can show.
 */
#ifndef IBTOP_TUI_TREND_H
#define IBTOP_TUI_TREND_H

#include "model/monitor.h"

enum series {
    SERIES_USE, /* %ifutil, or a GPU's use */
    SERIES_RX,  /* bytes a second; a GPU's memory in use */
    SERIES_TX,
    SERIES_COUNT
};

enum {
    TREND_DEPTH_MAX = 512,
    TREND_DEPTH_MIN = 12,
    TREND_BYTES = 4 << 20,
    TREND_GAP_PERIODS = 3
};

/* A zeroed trend is empty. */
struct trend {
    uint16_t (*points)[SERIES_COUNT]; /* `depth` slices of `rows` each */
    int64_t wall_ns[TREND_DEPTH_MAX]; /* of each slice; 0 inside a gap */
    size_t rows, depth, count, newest;
};

/* Adds the monitor's latest period, or for a baseline, a gap. */
void trend_add(struct trend *trend, const struct monitor *monitor);
/* `age` is 0 for the latest period. */
bool trend_value(const struct trend *trend, const struct row *row, enum series series, size_t age,
                 double *value);
/* 0 in a gap, and before the first period. */
int64_t trend_time_ns(const struct trend *trend, size_t age);
void trend_copy(struct trend *copy, const struct trend *trend);
void trend_free(struct trend *trend);

#endif
