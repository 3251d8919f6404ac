// SPDX-License-Identifier: GPL-2.0-or-later
/* The figures that a run gives, and the limits that they are held against. */
#ifndef IBTOP_BENCH_LIMIT_H
#define IBTOP_BENCH_LIMIT_H

#include "base/error.h"
#include "base/number.h"

enum figure_unit {
    FIGURE_GBIT,  /* bits a second, shown as Gb/s */
    FIGURE_GBYTE, /* bits a second, shown as GB/s */
    FIGURE_TIME   /* seconds, shown as us; less is better */
};

/* A zeroed one is no limit. */
struct limit {
    double value; /* bits a second, seconds, or a share of 1 */
    bool is_share;
};

/* "20GB/s", "180Gb/s" or "85%". */
bool limit_parse_rate(const char *text, struct limit *limit, struct error *error);
/* "2.5us", "1ms"; a bare number is microseconds. */
bool limit_parse_time(const char *text, struct limit *limit, struct error *error);
/* With its unit; "-" for NAN. */
const char *figure_format(char out[NUMBER_TEXT_SIZE], double value, enum figure_unit unit);

#endif
