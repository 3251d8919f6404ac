// SPDX-License-Identifier: GPL-2.0-or-later
/* --format csv: a line for each row and sample. */
#include "model/metric_key.h"
#include "output/csv.h"
#include "output/field.h"
#include "output/formats.h"
#include "output/statistic.h"

static void add_header(const struct page *page, struct buffer *out)
{
    buffer_add(out, "time,host,port,interval_s");
    for (size_t i = 0; i < page->style->columns.count; i++) {
        char key[METRIC_KEY_SIZE];
        buffer_format(out, ",%s", metric_key(key, page->style->columns.ids[i]));
    }
    buffer_add(out, CSV_LINE_END);
}

static void add_line(const struct page *page, const char *time, const struct row *row,
                     double seconds, statistic *get, struct buffer *out)
{
    buffer_add(out, time);
    buffer_add_char(out, ',');
    csv_add_text(out, monitor_host_of(page->monitor, row));
    buffer_add_char(out, ',');
    csv_add_text(out, field_port(row));
    buffer_add_char(out, ',');
    if (seconds > 0)
        field_add_number(out, seconds);
    for (size_t i = 0; i < page->style->columns.count; i++) {
        const enum metric_id metric = page->style->columns.ids[i];
        double value = 0;
        buffer_add_char(out, ',');
        if (get(page, row, metric, &value))
            field_add_number(out, value);
        else if (get == statistic_current && row_text(row, metric))
            csv_add_text(out, row_text(row, metric));
    }
    buffer_add(out, CSV_LINE_END);
}

static void add_rows(const struct page *page, struct buffer *out)
{
    char time[TIME_TEXT_SIZE];
    field_time(time, page->style, page->monitor->wall_ns);
    VECTOR_EACH (row, &page->rows) {
        double seconds = 0;
        add_line(page, time, *row, field_interval(page->monitor, *row, &seconds) ? seconds : 0,
                 statistic_current, out);
    }
}

/* The same columns as the samples, so that the file stays one table. */
static void add_summary(const struct page *page, struct buffer *out)
{
    static const struct {
        const char *name;
        statistic *get;
    } kinds[] = {{"mean", statistic_mean}, {"peak", statistic_peak}, {"p95", statistic_p95}};
    for (size_t i = 0; i < LENGTH(kinds); i++)
        VECTOR_EACH (row, &page->rows)
            add_line(page, kinds[i].name, *row, field_run_seconds(page->style, *row), kinds[i].get,
                     out);
}

const struct format format_csv = {.header = add_header, .rows = add_rows, .summary = add_summary};
