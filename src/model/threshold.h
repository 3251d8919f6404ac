// SPDX-License-Identifier: GPL-2.0-or-later
/* The two sides of a rule as people write them: a metric's many names, and numbers with units. */
#ifndef IBTOP_MODEL_THRESHOLD_H
#define IBTOP_MODEL_THRESHOLD_H

#include "model/display.h"

/* A metric, and the unit that its name implies. */
struct measure {
    enum metric_id metric;
    double scale;  /* base units for each of those */
    bool has_unit; /* the name says it: rxMB/s and rx_bytes_per_s, but not link_rate */
};

/* By name, JSON key or column heading. The error offers the nearest name. */
bool measure_find(struct measure *measure, const char *name, struct error *error);
/* "80", "80%", "1e9", "10GB/s", "400Gbit", into base units. */
bool threshold_parse(const struct measure *measure, const char *text, double *value,
                     struct error *error);

#endif
