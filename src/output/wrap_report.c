// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/wrap_report.h"

#include "base/message.h"
#include "base/table.h"
#include "base/text.h"
#include "output/digest.h"

static const enum metric_id rates[] = {METRIC_RX_BYTES, METRIC_TX_BYTES, METRIC_IFUTIL};

static void add_headings(struct table *table, enum units units, bool has_bursts)
{
    table_add(table, "port");
    table_add(table, "received");
    table_add(table, "sent");
    for (size_t i = 0; i < LENGTH(rates); i++) {
        char heading[HEADING_SIZE];
        table_add(table, "%s", display_heading(heading, rates[i], units));
        table_add(table, "peak");
    }
    if (has_bursts) {
        table_add(table, "%%peak");
        table_add(table, "%%busy");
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

static void add_mean(struct table *table, const struct row *row, enum metric_id metric,
                     enum units units)
{
    char text[NUMBER_TEXT_SIZE] = "";
    double mean = 0;
    if (cell_mean(row->cells[metric], &mean))
        display_value(text, metric, units, mean);
    table_add(table, "%s", text);
}

static void add_peak(struct table *table, const struct row *row, enum metric_id metric,
                     enum units units)
{
    const struct cell *cell = row->cells[metric];
    char text[NUMBER_TEXT_SIZE] = "";
    if (cell && cell->peak_wall_ns)
        display_value(text, metric, units, cell->peak);
    table_add(table, "%s", text);
}

/* Flaps are known on any port, so they can't vouch for "none". */
static void add_errors(struct table *table, const struct row *row)
{
    struct buffer list = {0};
    bool any_known = false, any_failed = false;
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        const struct cell *cell = row->cells[metric];
        const char *separator = list.length ? ", " : "";
        if (!cell || metrics[metric].group != GROUP_ERRORS)
            continue;
        any_known |= cell->total_seconds > 0 && metric != METRIC_LINK_FLAPS;
        any_failed |= cell->status == VALUE_UNREADABLE || cell->status == VALUE_DENIED;
        if (cell->status == VALUE_STUCK)
            buffer_format(&list, "%s%s stuck", separator, metrics[metric].name);
        else if (cell->total > 0)
            buffer_format(&list, "%s%s %.0f", separator, metrics[metric].name, cell->total);
    }
    table_add(table, "%s", list.length || !any_known || any_failed ? buffer_text(&list) : "none");
    buffer_free(&list);
}

static void add_table(const struct session *session, const struct style *style, struct buffer *out)
{
    const bool has_bursts = session->schedule.burst_ns != 0;
    struct table table = {.alignment = has_bursts ? "lrrrrrrrrrrl" : "lrrrrrrrrl"};
    add_headings(&table, style->units, has_bursts);
    VECTOR_EACH (entry, &session->monitor.rows) {
        const struct row *row = *entry;
        if (row->subject->kind == SUBJECT_GPU || row_is_retired(row) ||
            (row_is_unused(row) && !style->all))
            continue;
        const bool is_least = digest_missed_traffic(session, row);
        table_add(&table, "%s", row->subject->name);
        add_bytes(&table, row->cells[METRIC_RX_BYTES], is_least);
        add_bytes(&table, row->cells[METRIC_TX_BYTES], is_least);
        for (size_t i = 0; i < LENGTH(rates); i++) {
            add_mean(&table, row, rates[i], style->units);
            add_peak(&table, row, rates[i], style->units);
        }
        if (has_bursts) {
            add_peak(&table, row, METRIC_PEAK_IFUTIL, style->units);
            add_mean(&table, row, METRIC_BUSY_TIME, style->units);
        }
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
    add_table(session, style, &text);
    VECTOR_EACH (episode, episodes) {
        char line[FINDING_TEXT_SIZE];
        buffer_format(&text, "! %s\n",
                      text_make_safe(text_copy(line, sizeof(line), episode->finding.text)));
    }
    message_write(buffer_text(&text));
    buffer_free(&text);
}
