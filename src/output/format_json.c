// SPDX-License-Identifier: GPL-2.0-or-later
/* --format json: an object on a line for each row and sample. */
#include "base/text.h"
#include "model/metric_key.h"
#include "output/digest.h"
#include "output/field.h"
#include "output/formats.h"
#include "output/json.h"

/* Keys are the table's own words, which need no escapes. */
static void add_key(struct buffer *out, const char *key, const char *suffix)
{
    buffer_add(out, ",\"");
    buffer_add(out, key);
    buffer_add(out, suffix);
    buffer_add(out, "\":");
}

static void add_number(struct buffer *out, bool known, const double *value)
{
    if (known)
        field_add_number(out, *value);
    else
        buffer_add(out, "null");
}

static void add_time(struct buffer *out, const struct style *style, int64_t wall_ns)
{
    char time[TIME_TEXT_SIZE];
    const char *quote = style->time_format == TIME_EPOCH ? "" : "\"";
    buffer_add(out, quote);
    buffer_add(out, field_time(time, style, wall_ns));
    buffer_add(out, quote);
}

static void add_identity(const struct page *page, const struct row *row, struct buffer *out)
{
    add_key(out, "host", "");
    json_add_string(out, monitor_host_of(page->monitor, row));
    add_key(out, "port", "");
    json_add_string(out, field_port(row));
}

static void add_row(const struct page *page, const struct row *row, struct buffer *out)
{
    double value = 0;
    buffer_add(out, "{\"time\":");
    add_time(out, page->style, page->monitor->wall_ns);
    add_identity(page, row, out);
    add_key(out, "interval_s", "");
    add_number(out, field_interval(page->monitor, row, &value), &value);
    for (size_t i = 0; i < page->style->columns.count; i++) {
        const enum metric_id metric = page->style->columns.ids[i];
        char key[METRIC_KEY_SIZE];
        if (!metric_suits(metric, row->subject->kind))
            continue;
        add_key(out, metric_key(key, metric), "");
        if (metrics[metric].kind == KIND_TEXT)
            json_add_string(out, row_text(row, metric));
        else
            add_number(out, monitor_value(page->monitor, row, metric, &value), &value);
    }
    buffer_add(out, "}\n");
}

static void add_rows(const struct page *page, struct buffer *out)
{
    VECTOR_EACH (row, &page->rows)
        add_row(page, *row, out);
}

static void add_statistics(const struct page *page, const struct row *row, enum metric_id metric,
                           struct buffer *out)
{
    static const struct cell unread;
    const struct cell *cell = row->cells[metric] ? row->cells[metric] : &unread;
    char key[METRIC_KEY_SIZE];
    double value = 0;
    add_key(out, metric_key(key, metric), "_mean");
    add_number(out, cell_mean(cell, &value), &value);
    add_key(out, key, "_peak");
    add_number(out, cell->peak_wall_ns != 0, &cell->peak);
    add_key(out, key, "_p95");
    add_number(out, digest_p95(page->session, row, metric, &value), &value);
    add_key(out, key, "_peak_time");
    if (cell->peak_wall_ns)
        add_time(out, page->style, cell->peak_wall_ns);
    else
        buffer_add(out, "null");
    if (metrics[metric].kind == KIND_COUNTER) {
        add_key(out, metrics[metric].name, "_total");
        add_number(out, cell->total_seconds > 0, &cell->total);
    }
}

static json_t *describe_finding(const struct finding *finding)
{
    char start[TIME_TEXT_SIZE], end[TIME_TEXT_SIZE], text[FINDING_TEXT_SIZE];
    return json_pack("{ss ss ss ss ss}", "rule", finding->rule, "severity",
                     severity_names[finding->severity], "start",
                     clock_format(start, finding->since_wall_ns, TIME_ISO, true), "end",
                     clock_format(end, finding->seen_wall_ns, TIME_ISO, true), "text",
                     text_make_safe(text_copy(text, sizeof(text), finding->text)));
}

/* An array of findings for each row's index; NULL if this run followed none. */
static json_t *group_findings(const struct page *page)
{
    const struct episodes *episodes = digest_findings(page->session);
    if (!episodes)
        return NULL;
    json_t *by_row = json_array();
    for (size_t i = 0; i < page->monitor->rows.count; i++)
        json_array_append_new(by_row, json_array());
    VECTOR_EACH (episode, episodes)
        json_array_append_new(json_array_get(by_row, episode->finding.row->index),
                              describe_finding(&episode->finding));
    return by_row;
}

static void add_summary(const struct page *page, struct buffer *out)
{
    json_t *findings = group_findings(page);
    VECTOR_EACH (row, &page->rows) {
        buffer_add(out, "{\"summary\":true,\"start\":");
        add_time(out, page->style, page->monitor->start_wall_ns);
        add_key(out, "end", "");
        add_time(out, page->style, page->monitor->wall_ns);
        add_identity(page, *row, out);
        add_key(out, "measured_s", "");
        field_add_number(out, field_run_seconds(page->style, *row));
        for (size_t i = 0; i < page->style->columns.count; i++) {
            const enum metric_id metric = page->style->columns.ids[i];
            if (metrics[metric].kind != KIND_TEXT && metric_suits(metric, (*row)->subject->kind))
                add_statistics(page, *row, metric, out);
        }
        if (findings) {
            add_key(out, "findings", "");
            json_add_value(out, json_incref(json_array_get(findings, (*row)->index)));
        }
        buffer_add(out, "}\n");
    }
    json_decref(findings);
}

const struct format *format_json(struct error *error)
{
    static const struct format format = {.rows = add_rows, .summary = add_summary};
    (void)error;
    return &format;
}
