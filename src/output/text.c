// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/text.h"

#include "base/text.h"
#include "output/summary.h"

#include <string.h>

static size_t time_width(const struct page *page)
{
    static const size_t widths[] = {[TIME_HMS] = 12, [TIME_ISO] = 29, [TIME_EPOCH] = 14};
    return widths[page->style->time_format];
}

/* With the space before it. */
static size_t column_width(enum metric_id metric)
{
    return metrics[metric].unit == UNIT_PERCENT ? 9 : 11;
}

const char *text_format_time(char out[TIME_TEXT_SIZE], const struct page *page, int64_t wall_ns)
{
    const struct schedule *schedule = &page->session->schedule;
    return clock_format(out, wall_ns, page->style->time_format,
                        schedule->interval_ns % NS_PER_S != 0 ||
                            schedule->duration_ns % NS_PER_S != 0);
}

void text_add_label(const struct page *page, const char *label, const char *name,
                    struct buffer *out)
{
    const size_t length = strlen(label);
    buffer_add_bytes(out, label, length);
    buffer_add_indented(out, length < time_width(page) ? time_width(page) - length + 1 : 1, name,
                        strlen(name));
}

void text_add_field(struct buffer *out, size_t *end, enum metric_id metric, const char *text,
                    size_t length)
{
    *end += column_width(metric);
    buffer_add_indented(out, out->length + length < *end ? *end - out->length - length : 1, text,
                        length);
}

/* A space in a name from a file must not start another field. */
static void add_word(struct buffer *out, size_t *end, enum metric_id metric, const char *word)
{
    const size_t length = strlen(word);
    text_add_field(out, end, metric, word, length);
    text_make_word(out->data + out->length - length);
}

size_t text_open_row(const struct page *page, const char *label, const char *name,
                     struct buffer *out)
{
    const size_t end = out->length + time_width(page) + 1 + page->name_width;
    text_add_label(page, label, name, out);
    return end;
}

void text_add_row(const struct page *page, const char *label, const struct row *row,
                  statistic *value, struct buffer *out)
{
    const struct style *style = page->style;
    size_t end = text_open_row(page, label, row->subject->name, out);
    for (size_t i = 0; i < style->columns.count; i++) {
        const enum metric_id metric = style->columns.ids[i];
        const char *word = value == statistic_current && metrics[metric].kind == KIND_TEXT
                               ? row_text(row, metric)
                               : NULL;
        char number[NUMBER_TEXT_SIZE];
        double amount = 0;
        if (word)
            add_word(out, &end, metric, word);
        else if (value(page, row, metric, &amount))
            text_add_field(out, &end, metric, number,
                           display_value(number, metric, style->units, amount));
        else
            text_add_field(out, &end, metric, "-", 1);
    }
    buffer_add_char(out, '\n');
}

static void add_header(const struct page *page, struct buffer *out)
{
    size_t end = text_open_row(page, "time", "iface", out);
    for (size_t i = 0; i < page->style->columns.count; i++) {
        char heading[HEADING_SIZE];
        display_heading(heading, page->style->columns.ids[i], page->style->units);
        text_add_field(out, &end, page->style->columns.ids[i], heading, strlen(heading));
    }
    buffer_add_char(out, '\n');
}

static void add_rows(const struct page *page, struct buffer *out)
{
    char time[TIME_TEXT_SIZE];
    text_format_time(time, page, page->monitor->wall_ns);
    VECTOR_EACH (row, &page->rows)
        text_add_row(page, time, *row, statistic_current, out);
}

const struct format format_text = {
    .is_terse = true, .header = add_header, .rows = add_rows, .summary = summary_add_text};
