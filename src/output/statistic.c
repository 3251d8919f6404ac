// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/statistic.h"

#include "output/digest.h"

bool statistic_current(const struct page *page, const struct row *row, enum metric_id metric,
                       double *value)
{
    return monitor_value(page->monitor, row, metric, value);
}

bool statistic_mean(const struct page *page, const struct row *row, enum metric_id metric,
                    double *value)
{
    (void)page;
    return cell_mean(row->cells[metric], value);
}

bool statistic_peak(const struct page *page, const struct row *row, enum metric_id metric,
                    double *value)
{
    (void)page;
    const struct cell *cell = row->cells[metric];
    *value = cell ? cell->peak : 0;
    return cell && cell->peak_wall_ns;
}

bool statistic_p95(const struct page *page, const struct row *row, enum metric_id metric,
                   double *value)
{
    return digest_p95(page->session, row, metric, value);
}
