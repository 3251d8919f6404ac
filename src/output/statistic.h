// SPDX-License-Identifier: GPL-2.0-or-later
/* The figures that a format prints for a row's metric. Each is false if its figure is unknown. */
#ifndef IBTOP_OUTPUT_STATISTIC_H
#define IBTOP_OUTPUT_STATISTIC_H

#include "output/format.h"

typedef bool statistic(const struct page *page, const struct row *row, enum metric_id metric,
                       double *value);

/* Of this period. */
statistic statistic_current;
/* Of the whole run. */
statistic statistic_mean, statistic_peak, statistic_p95;

#endif
