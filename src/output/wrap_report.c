// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/wrap_report.h"

#include "base/message.h"
#include "base/table.h"
#include "base/text.h"
#include "output/digest.h"

#include <stdio.h>

static const enum metric_id rates[] = {METRIC_RX_BYTES, METRIC_TX_BYTES, METRIC_IFUTIL};

static bool lost_count(const struct row *row, enum metric_id metric)
{
    const enum value_status status = row_status(row, metric);
    return status != VALUE_KNOWN && status != VALUE_UNTIMED;
}

void wrap_report_note(struct wrap_report *report, const struct monitor *monitor)
{
    while (report->missed_traffic.count < monitor->rows.count)
        VECTOR_PUSH(&report->missed_traffic, false);
    if (monitor->baseline)
        return;
    VECTOR_EACH (row, &monitor->rows)
        report->missed_traffic.items[(*row)->index] |=
            lost_count(*row, METRIC_RX_BYTES) || lost_count(*row, METRIC_TX_BYTES);
}

static void add_headings(struct table *table, enum units units)
{
    table_add(table, "port");
    table_add(table, "received");
    table_add(table, "sent");
    for (size_t i = 0; i < LENGTH(rates); i++) {
        char heading[HEADING_SIZE];
        table_add(table, "%s", display_heading(heading, rates[i], units));
        table_add(table, "peak");
    }
    table_add(table, "new errors");
}

static void add_bytes(struct table *table, const struct cell *cell, bool is_least)
{
    char size[NUMBER_TEXT_SIZE];
    if (cell && cell->total_seconds > 0)
        table_add(table, "%s%s", is_least ? ">= " : "", number_format_bytes(size, cell->total));
    else
        table_add(table, "-");
}

static void add_rate(struct table *table, const struct row *row, enum metric_id metric,
                     enum units units)
{
    const struct cell *cell = row->cells[metric];
    char mean[NUMBER_TEXT_SIZE] = "", peak[NUMBER_TEXT_SIZE] = "";
    double value = 0;
    if (cell_mean(cell, &value))
        display_value(mean, metric, units, value);
    if (cell && cell->peak_wall_ns)
        display_value(peak, metric, units, cell->peak);
    table_add(table, "%s", mean);
    table_add(table, "%s", peak);
}

static void add_errors(struct table *table, const struct row *row)
{
    struct buffer list = {0};
    bool any_known = false;
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        const struct cell *cell = metrics[metric].group == GROUP_ERRORS ? row->cells[metric] : NULL;
        const char *separator = list.length ? ", " : "";
        any_known |= cell && cell->total_seconds > 0;
        if (cell && cell->status == VALUE_STUCK)
            buffer_format(&list, "%s%s stuck", separator, metrics[metric].name);
        else if (cell && cell->total > 0)
            buffer_format(&list, "%s%s %.0f", separator, metrics[metric].name, cell->total);
    }
    table_add(table, "%s", list.length || !any_known ? buffer_text(&list) : "none");
    buffer_free(&list);
}

static void add_table(const struct wrap_report *report, const struct monitor *monitor,
                      const struct style *style, struct buffer *out)
{
    struct table table = {.alignment = "lrrrrrrrrl"};
    add_headings(&table, style->units);
    VECTOR_EACH (entry, &monitor->rows) {
        const struct row *row = *entry;
        if (row->subject->kind == SUBJECT_GPU || row_is_retired(row) ||
            (row_is_unused(row) && !style->all))
            continue;
        const bool is_least =
            row->index >= report->missed_traffic.count || report->missed_traffic.items[row->index];
        table_add(&table, "%s", row->subject->name);
        add_bytes(&table, row->cells[METRIC_RX_BYTES], is_least);
        add_bytes(&table, row->cells[METRIC_TX_BYTES], is_least);
        for (size_t i = 0; i < LENGTH(rates); i++)
            add_rate(&table, row, rates[i], style->units);
        add_errors(&table, row);
    }
    table_render(&table, out);
}

void wrap_report_print(const struct wrap_report *report, const struct session *session,
                       const struct style *style, const char *command)
{
    const struct monitor *monitor = &session->monitor;
    const struct episodes *episodes = digest_findings(session);
    struct buffer text = {0};
    char time[NUMBER_TEXT_SIZE];
    message(MESSAGE_NOTE,
            "%s ended with status %d after %s. These figures are the ports', not the process's.",
            command, report->status, number_format_duration(time, report->run_ns));
    if (report->is_cut_short)
        message(MESSAGE_WARNING, "they cover only the first %s",
                number_format_duration(time, monitor->wall_ns - monitor->start_wall_ns));
    add_table(report, monitor, style, &text);
    VECTOR_EACH (episode, episodes) {
        char line[FINDING_TEXT_SIZE];
        buffer_format(&text, "! %s\n",
                      text_make_safe(text_copy(line, sizeof(line), episode->finding.text)));
    }
    message_write(buffer_text(&text));
    buffer_free(&text);
}

void wrap_report_free(struct wrap_report *report)
{
    VECTOR_FREE(&report->missed_traffic);
}
