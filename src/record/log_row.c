// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/log_line.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <strings.h>

void log_row_clear(struct log_row *row)
{
    row->interval_ns = 0;
    row->link = (struct link){0};
    row->count = row->columns.count = 0;
    *row->host = *row->name = *row->nearest_port = *row->problem = '\0';
}

static bool add_column(struct log_row *row, enum metric_id metric)
{
    const size_t before = row->columns.count;
    columns_add(&row->columns, metric);
    return row->columns.count > before;
}

void log_row_put_number(struct log_row *row, enum metric_id metric, bool known, double value)
{
    if (!add_column(row, metric))
        return;
    if (metric == METRIC_LINK_RATE)
        row->link.bits_per_s = known ? link_rate_if_possible(value) : 0;
    else
        row->data[row->count++] = (struct datum){.level = known ? value : 0,
                                                 .metric = (uint8_t)metric,
                                                 .status = known ? VALUE_KNOWN : VALUE_PENDING,
                                                 .is_rate = true};
}

void log_row_put_text(struct log_row *row, enum metric_id metric, const char *text)
{
    if (!add_column(row, metric) || !text)
        return;
    for (enum link_state state = 0; metric == METRIC_STATE && state < LINK_STATE_COUNT; state++)
        if (strcasecmp(text, link_state_names[state]) == 0)
            row->link.state = state;
    if (metric == METRIC_GPU_PORT)
        text_copy(row->nearest_port, sizeof(row->nearest_port), text);
}

enum log_line log_row_refuse(struct log_row *row, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->problem, sizeof(row->problem), format, arguments);
    va_end(arguments);
    return LOG_BAD;
}
