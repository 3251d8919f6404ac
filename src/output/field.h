// SPDX-License-Identifier: GPL-2.0-or-later
/* Times, names and numbers as programs read them: in CSV, JSON, Prometheus and alert hooks. */
#ifndef IBTOP_OUTPUT_FIELD_H
#define IBTOP_OUTPUT_FIELD_H

#include "output/format.h"

/* Nine significant digits or every whole one, with no exponent and no trailing zeros. */
const char *field_number(char out[NUMBER_TEXT_SIZE], double value);
void field_add_number(struct buffer *out, double value);
/* RFC 3339 with milliseconds, unless --time-format was given. */
const char *field_time(char out[TIME_TEXT_SIZE], const struct style *style, int64_t wall_ns);
/* The row's name without its host in front. */
const char *field_port(const struct row *row);
/* The time that the row's values of this period cover; false if it wasn't read. */
bool field_interval(const struct monitor *monitor, const struct row *row, double *seconds);
/* The longest time over which any of the row's shown metrics was known in the whole run. */
double field_run_seconds(const struct style *style, const struct row *row);

#endif
