// SPDX-License-Identifier: GPL-2.0-or-later
/* Ports: the traffic of each. */
#include "tui/columns.h"
#include "tui/detail.h"

static void add_entries(struct ui *ui)
{
    VECTOR_EACH (row, &ui->monitor->rows)
        if ((*row)->subject->kind == SUBJECT_PORT && !row_is_retired(*row))
            list_add_row(ui, *row, false);
}

static int rank_of(const struct ui *ui, enum metric_id metric, size_t place)
{
    if (metric == METRIC_IFUTIL)
        return 0;
    if (ui->columns_given)
        return int_min(1 + (int)place / 2, 6);
    return metrics[metric].unit == UNIT_PACKETS ? 7 : metrics[metric].unit == UNIT_BYTES ? 1 : 3;
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    struct columns own = ui->style->columns;
    const struct columns *chosen = &own;
    if (columns_groups(chosen) == GROUP_BIT(GROUP_GPU))
        columns_add_group(&own, GROUP_TRAFFIC);
    VECTOR_PUSH(columns, column_name(ui, "PORT"));
    VECTOR_PUSH(columns, column_state(2));
    VECTOR_PUSH(columns, column_link(5));
    for (size_t i = 0; i < chosen->count; i++) {
        const enum metric_id metric = chosen->ids[i];
        if (metric == METRIC_STATE || !metric_suits(metric, SUBJECT_PORT))
            continue;
        VECTOR_PUSH(columns, column_metric(ui, metric, rank_of(ui, metric, i)));
        if (metric == METRIC_IFUTIL)
            VECTOR_PUSH(columns, column_bar(4));
    }
    VECTOR_PUSH(columns, column_sparkline(ui, ui->columns_given ? 7 : 6));
}

const struct view view_ports = {
    .title = "Ports",
    .add_entries = add_entries,
    .add_columns = add_columns,
    DETAIL_OF_TRAFFIC,
    .has_totals = true,
    .has_gallery = true,
    .lists_rows = true,
};
