// SPDX-License-Identifier: GPL-2.0-or-later
/* Values and headings as people read them, in the stream and on the screen. */
#ifndef IBTOP_MODEL_DISPLAY_H
#define IBTOP_MODEL_DISPLAY_H

#include "base/number.h"
#include "model/metric.h"

enum units {
    UNITS_MB,
    UNITS_MBIT,
    UNITS_GBIT,
    UNITS_COUNT
};
enum {
    HEADING_SIZE = 24
};

extern const char *const units_names[UNITS_COUNT];

/* What a value in base units is divided by to be shown. MB is 2^20 bytes; Mbit and Gbit are
 * decimal. */
double display_divisor(enum metric_id metric, enum units units);
const char *display_heading(char out[HEADING_SIZE], enum metric_id metric, enum units units);
/* Returns the length. */
size_t display_value(char out[NUMBER_TEXT_SIZE], enum metric_id metric, enum units units,
                     double value);

#endif
