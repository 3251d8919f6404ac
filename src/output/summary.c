// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/summary.h"

#include "output/digest.h"
#include "output/statistic.h"
#include "output/text.h"

#include <inttypes.h>
#include <string.h>

static bool has_total(const struct cell *cell)
{
    return cell && cell->total_seconds > 0;
}

static void add_total(const struct cell *cell, const char *verb, struct buffer *out)
{
    char size[NUMBER_TEXT_SIZE];
    if (has_total(cell))
        buffer_format(out, " %s %.0f B (%s)", verb, cell->total,
                      number_format_bytes(size, cell->total));
    else
        buffer_format(out, " %s - B (unknown)", verb);
}

/* A time of day alone says too little once a run has lasted a day. */
static enum time_format choose_time_format(const struct page *page)
{
    const int64_t span_ns = page->monitor->wall_ns - page->monitor->start_wall_ns;
    return page->style->time_format == TIME_HMS && span_ns > 23 * 3600 * NS_PER_S
               ? TIME_ISO
               : page->style->time_format;
}

static const char *format_time(char out[TIME_TEXT_SIZE], const struct page *page, int64_t wall_ns)
{
    if (choose_time_format(page) != page->style->time_format)
        return clock_format(out, wall_ns, TIME_ISO, false);
    return text_format_time(out, page, wall_ns);
}

/* In whole seconds, which fit the columns. A flat zero has no peak. */
static void add_peak_times(const struct page *page, const struct row *row, struct buffer *out)
{
    const struct columns *columns = &page->style->columns;
    size_t end = text_open_row(page, "PeakAt:", row->subject->name, out);
    for (size_t i = 0; i < columns->count; i++) {
        const struct cell *cell = row->cells[columns->ids[i]];
        char time[TIME_TEXT_SIZE] = "-";
        if (cell && cell->peak_wall_ns && cell->peak > 0)
            clock_format(time, cell->peak_wall_ns, choose_time_format(page), false);
        text_add_field(out, &end, columns->ids[i], time, strlen(time));
    }
    buffer_add_char(out, '\n');
}

static void add_totals(const struct page *page, const struct row *row, struct buffer *out)
{
    if (row->subject->kind == SUBJECT_GPU)
        return;
    text_add_label(page, "Total:", row->subject->name, out);
    add_total(row->cells[METRIC_RX_BYTES], " rx", out);
    add_total(row->cells[METRIC_TX_BYTES], " tx", out);
    if (has_total(row->cells[METRIC_TX_BYTES]) && digest_missed_traffic(page->session, row))
        buffer_add(out, "  or more");
    buffer_add_char(out, '\n');
}

static void add_span(const struct page *page, const struct coverage *coverage, struct buffer *out)
{
    char first[TIME_TEXT_SIZE], last[TIME_TEXT_SIZE], total[NUMBER_TEXT_SIZE],
        longest[NUMBER_TEXT_SIZE];
    text_add_label(page, "Span:", format_time(first, page, page->monitor->start_wall_ns), out);
    buffer_format(out, " to %s, %" PRIu64 " %s", format_time(last, page, page->monitor->wall_ns),
                  coverage->periods, coverage->periods == 1 ? "sample" : "samples");
    number_format_duration(total, coverage->gaps_ns);
    number_format_duration(longest, coverage->longest_ns);
    format_time(first, page, coverage->longest_wall_ns);
    if (coverage->gap_count == 1)
        buffer_format(out, "; a gap of %s after %s", total, first);
    else if (coverage->gap_count)
        buffer_format(out, "; %" PRIu64 " gaps of %s in all, the longest %s after %s",
                      coverage->gap_count, total, longest, first);
    buffer_add_char(out, '\n');
}

static void add_episode(const struct page *page, const struct episode *episode, struct buffer *out)
{
    const struct finding *finding = &episode->finding;
    char first[TIME_TEXT_SIZE], last[TIME_TEXT_SIZE], held[NUMBER_TEXT_SIZE];
    text_add_label(page, "Finding:", severity_names[finding->severity], out);
    buffer_format(out, ", %s to %s", format_time(first, page, finding->since_wall_ns),
                  format_time(last, page, finding->seen_wall_ns));
    if (episode->starts > 1)
        buffer_format(out, " (%" PRIu64 " times, %s in all)", episode->starts,
                      number_format_duration(held, episode->held_ns));
    buffer_format(out, ": %s\n", finding->text);
}

void summary_add_text(const struct page *page, struct buffer *out)
{
    const struct coverage *coverage = digest_coverage(page->session);
    const struct episodes *episodes = digest_findings(page->session);
    VECTOR_EACH (row, &page->rows)
        text_add_row(page, "Average:", *row, statistic_mean, out);
    VECTOR_EACH (row, &page->rows)
        text_add_row(page, "Peak:", *row, statistic_peak, out);
    VECTOR_EACH (row, &page->rows)
        add_peak_times(page, *row, out);
    for (size_t i = 0; i < page->rows.count && digest_has_p95(page->session); i++)
        text_add_row(page, "P95:", page->rows.items[i], statistic_p95, out);
    VECTOR_EACH (row, &page->rows)
        add_totals(page, *row, out);
    if (coverage && page->session->feed->is_replay)
        add_span(page, coverage, out);
    for (size_t i = 0; episodes && i < episodes->count; i++)
        add_episode(page, &episodes->items[i], out);
}
