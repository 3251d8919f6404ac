// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/counters.h"

#include "model/stuck.h"
#include "tui/columns.h"
#include "tui/figure.h"

#include <math.h>

enum {
    WEIGHT_CONGESTION = 1,
    WEIGHT_STUCK,
    WEIGHT_ERROR
};

int counters_weight(const struct cell *cell, enum metric_id metric)
{
    if (cell->status == VALUE_STUCK)
        return WEIGHT_STUCK;
    if (cell->total <= 0)
        return 0;
    return metric < METRIC_COUNT && metrics[metric].group == GROUP_ERRORS ? WEIGHT_ERROR
                                                                          : WEIGHT_CONGESTION;
}

enum ink counters_ink(const struct cell *cell, enum metric_id metric)
{
    const int weight = counters_weight(cell, metric);
    return weight == WEIGHT_ERROR ? INK_FAULT : weight ? INK_WARNING : INK_PLAIN;
}

static bool is_listed(const struct row *row, enum metric_id metric)
{
    const enum metric_group group = metrics[metric].group;
    return (group == GROUP_ERRORS || group == GROUP_CONGESTION || group == GROUP_PFC) &&
           row->cells[metric] && row->cells[metric]->status != VALUE_MISSING;
}

void counters_list(const struct row *row, bool worst_first, struct columns *list)
{
    list->count = 0;
    for (int weight = worst_first ? WEIGHT_ERROR : 0; weight >= 0; weight--)
        for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++)
            if (is_listed(row, metric) &&
                (!worst_first || counters_weight(row->cells[metric], metric) == weight))
                list->ids[list->count++] = metric;
}

bool counters_draw_stuck(struct ui *ui, struct rect line, const struct row *row,
                         enum metric_id metric)
{
    struct buffer command = {0};
    const bool is_stuck = stuck_add_command(row, metric, &command);
    if (is_stuck)
        canvas_add(&ui->canvas, &line, INK_WARNING, "Stuck. To clear: %s", buffer_text(&command));
    buffer_free(&command);
    return is_stuck;
}

static double device_total(const struct last_count *last)
{
    return last->known && !count_is_stuck(&last->count)
               ? (double)last->count.raw * last->count.shape.scale
               : NAN;
}

double counters_part(const struct ui *ui, const struct row *row, const struct cell *cell,
                     enum counter_part part)
{
    if (part == PART_GROWTH)
        return cell->status == VALUE_STUCK && cell->total <= 0 ? NAN : overview_growth(cell);
    if (part == PART_TOTAL)
        return device_total(&cell->near) + (cell->far ? device_total(cell->far) : 0);
    /* This host's counters come each second, unless their screen has only just been opened. */
    const uint64_t period = ui->session->feed->is_local ? cell->period : row->period;
    return cell->status == VALUE_KNOWN && period >= ui->overview.late_before ? cell->value : NAN;
}

void counters_describe(const struct ui *ui, const struct row *row, const struct cell *cell,
                       enum counter_part part, struct field *field)
{
    const double value = counters_part(ui, row, cell, part);
    if (isnan(value)) {
        field_set_unknown(field, part == PART_TOTAL ? cell->status : VALUE_PENDING);
    } else if (part == PART_RATE) {
        figure_of_metric(field->text, METRIC_SYMBOL_ERRORS, UNITS_MB, value, field->width);
        field->ink = value > 0 ? INK_STRONG : INK_DIM;
    } else {
        field_set_count(field, value, part == PART_GROWTH);
    }
}
