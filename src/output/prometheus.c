// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/prometheus.h"

#include "base/text.h"
#include "output/field.h"
#include "output/formats.h"

#include <string.h>

enum {
    NAME_SIZE = 80
};

struct exposition {
    struct buffer *out;
    const struct rows *rows;
    struct strings labels; /* for each row: what tells it apart, from the opening brace */
    uint64_t oldest_period;
    /* The family being written. Its head waits for its first series. */
    char name[NAME_SIZE];
    const char *type, *help;
    bool has_head;
};

static void add_label(struct buffer *out, const char *name, const char *value)
{
    if (out->data[out->length - 1] != '{')
        buffer_add_char(out, ',');
    buffer_add(out, name);
    buffer_add(out, "=\"");
    /* Names and facts hold no control characters, so only these two need an escape. */
    for (size_t plain = 0; value[plain = strcspn(value, "\"\\")]; value += plain + 1) {
        buffer_add_bytes(out, value, plain);
        buffer_add_char(out, '\\');
        buffer_add_char(out, value[plain]);
    }
    buffer_add(out, value);
    buffer_add_char(out, '"');
}

static void label_rows(struct exposition *exposition)
{
    VECTOR_EACH (row, exposition->rows) {
        const struct subject *subject = (*row)->subject;
        struct buffer labels = {0};
        buffer_add_char(&labels, '{');
        if (subject->facts[FACT_HOST])
            add_label(&labels, "host", subject->facts[FACT_HOST]);
        add_label(&labels, subject->kind == SUBJECT_GPU ? "gpu" : "port", field_port(*row));
        VECTOR_PUSH(&exposition->labels, labels.data);
    }
}

static void open_family(struct exposition *exposition, const char *stem, const char *suffix,
                        const char *type, const char *help)
{
    stpcpy(stpcpy(stpcpy(exposition->name, "ibtop_"), stem), suffix);
    exposition->type = type;
    exposition->help = help;
    exposition->has_head = false;
}

static void add_name(struct exposition *exposition)
{
    if (!exposition->has_head)
        buffer_format(exposition->out, "# HELP %s %s\n# TYPE %s %s\n", exposition->name,
                      exposition->help, exposition->name, exposition->type);
    exposition->has_head = true;
    buffer_add(exposition->out, exposition->name);
}

static void open_series(struct exposition *exposition, size_t place)
{
    add_name(exposition);
    buffer_add(exposition->out, exposition->labels.items[place]);
}

static void close_series(struct exposition *exposition, double value)
{
    buffer_add(exposition->out, "} ");
    field_add_number(exposition->out, value);
    buffer_add_char(exposition->out, '\n');
}

static bool is_recent(const struct exposition *exposition, const struct row *row)
{
    return row->period >= exposition->oldest_period;
}

/* An old count served again would read as an idle port. */
static const struct cell *live_cell(const struct exposition *exposition, const struct row *row,
                                    enum metric_id metric)
{
    return is_recent(exposition, row) && row->link.state < LINK_GONE && !row_is_retired(row)
               ? row->cells[metric]
               : NULL;
}

/* From 0 for a PFC counter of one priority, else -1. */
static int priority_of(enum metric_id metric)
{
    const int offset = (int)metric - METRIC_RX_PAUSE_0;
    return offset >= 0 && offset < 2 * PFC_PRIORITIES ? offset % PFC_PRIORITIES : -1;
}

/* Counters of two sources, or of a link's two ends, reset apart: each is a series of its own. */
static void add_count(struct exposition *exposition, size_t place, enum metric_id metric,
                      const struct last_count *last, const char *end)
{
    const char *source = exposition->rows->items[place]->subject->facts[FACT_SOURCE];
    if (!last->known || count_is_stuck(&last->count))
        return;
    open_series(exposition, place);
    if (source && metrics[metric].group == GROUP_TRAFFIC)
        add_label(exposition->out, "source", source);
    if (priority_of(metric) >= 0)
        add_label(exposition->out, "priority", (char[]){(char)('0' + priority_of(metric)), '\0'});
    if (end)
        add_label(exposition->out, "end", end);
    close_series(exposition, (double)last->count.raw * last->count.shape.scale);
}

static void add_counter(struct exposition *exposition, enum metric_id metric)
{
    for (size_t place = 0; place < exposition->rows->count; place++) {
        const struct cell *cell = live_cell(exposition, exposition->rows->items[place], metric);
        if (cell)
            add_count(exposition, place, metric, &cell->near, cell->far ? "near" : NULL);
        if (cell && cell->far)
            add_count(exposition, place, metric, cell->far, "far");
    }
}

/* One family for each direction, with the priority as a label. */
static void add_priorities(struct exposition *exposition, const struct columns *columns,
                           enum metric_id first, const char *stem, const char *help)
{
    open_family(exposition, stem, "_by_priority_total", "counter", help);
    for (size_t i = 0; i < columns->count; i++)
        if (columns->ids[i] >= first && columns->ids[i] < first + PFC_PRIORITIES)
            add_counter(exposition, columns->ids[i]);
}

static void add_gauge(struct exposition *exposition, enum metric_id metric)
{
    static const struct {
        const char *suffix;
        double divisor;
    } units[] = {[UNIT_BYTES] = {"_bytes", 1},
                 [UNIT_PERCENT] = {"_ratio", 100},
                 [UNIT_BITS_PER_S] = {"_bytes_per_second", 8},
                 [UNIT_WATTS] = {"_watts", 1},
                 [UNIT_CELSIUS] = {"_celsius", 1}};
    const enum metric_unit unit = metrics[metric].unit;
    const bool has_unit = unit < LENGTH(units) && units[unit].suffix;
    open_family(exposition, metrics[metric].name, has_unit ? units[unit].suffix : "", "gauge",
                metrics[metric].help);
    for (size_t place = 0; place < exposition->rows->count; place++) {
        const struct cell *cell = live_cell(exposition, exposition->rows->items[place], metric);
        if (cell && cell->status == VALUE_KNOWN) {
            open_series(exposition, place);
            close_series(exposition, has_unit ? cell->value / units[unit].divisor : cell->value);
        }
    }
}

static void add_metric(struct exposition *exposition, enum metric_id metric)
{
    if (metrics[metric].kind == KIND_GAUGE || metrics[metric].kind == KIND_PEAK) {
        add_gauge(exposition, metric);
    } else if (metrics[metric].kind == KIND_COUNTER && priority_of(metric) < 0) {
        open_family(exposition, metrics[metric].name,
                    metrics[metric].unit == UNIT_TICKS ? "_ticks_total" : "_total", "counter",
                    metrics[metric].help);
        add_counter(exposition, metric);
    }
}

static void add_stuck(struct exposition *exposition, const struct columns *columns)
{
    open_family(exposition, "counter_stuck", "", "gauge",
                "1 for a counter that is left out because it has stopped at its maximum");
    for (size_t place = 0; place < exposition->rows->count; place++)
        for (size_t i = 0; i < columns->count; i++) {
            const enum metric_id metric = columns->ids[i];
            const struct cell *cell = live_cell(exposition, exposition->rows->items[place], metric);
            if (cell && cell->status == VALUE_STUCK && metrics[metric].kind == KIND_COUNTER) {
                open_series(exposition, place);
                add_label(exposition->out, "counter", metrics[metric].name);
                close_series(exposition, 1);
            }
        }
}

static void add_states(struct exposition *exposition)
{
    open_family(exposition, "link_up", "", "gauge", "1 if the link is active, else 0");
    for (size_t place = 0; place < exposition->rows->count; place++) {
        const struct row *row = exposition->rows->items[place];
        if (row->link.state != LINK_UNKNOWN &&
            (is_recent(exposition, row) || row->link.state >= LINK_GONE)) {
            open_series(exposition, place);
            close_series(exposition, row->link.state == LINK_UP);
        }
    }
}

static void add_facts(struct exposition *exposition, bool of_gpus)
{
    open_family(exposition, of_gpus ? "gpu" : "port", "_info", "gauge",
                "always 1; the labels describe it");
    for (size_t place = 0; place < exposition->rows->count; place++) {
        const struct row *row = exposition->rows->items[place];
        if ((row->subject->kind == SUBJECT_GPU) != of_gpus || row_is_retired(row))
            continue;
        open_series(exposition, place);
        if (row_text(row, METRIC_STATE))
            add_label(exposition->out, "state", row_text(row, METRIC_STATE));
        for (enum fact fact = 0; fact < FACT_COUNT; fact++)
            if (row->subject->facts[fact] && fact != FACT_HOST && fact != FACT_PORT)
                add_label(exposition->out, fact_names[fact], row->subject->facts[fact]);
        close_series(exposition, 1);
    }
}

/* A row may miss one sample; and some are read only once a second, whatever the interval. */
static uint64_t oldest_recent_period(const struct session *session)
{
    const uint64_t allowance = 1 + (uint64_t)(NS_PER_S / session->schedule.interval_ns);
    return session->monitor.period > allowance ? session->monitor.period - allowance : 0;
}

void prometheus_add(const struct session *session, const struct rows *rows,
                    const struct columns *columns, struct buffer *out)
{
    struct exposition exposition = {
        .out = out, .rows = rows, .oldest_period = oldest_recent_period(session)};
    char time[TIME_TEXT_SIZE];
    label_rows(&exposition);
    for (size_t i = 0; i < columns->count; i++)
        add_metric(&exposition, columns->ids[i]);
    add_priorities(&exposition, columns, METRIC_RX_PAUSE_0, "rx_pause", "PFC pauses received");
    add_priorities(&exposition, columns, METRIC_TX_PAUSE_0, "tx_pause", "PFC pauses sent");
    add_stuck(&exposition, columns);
    add_states(&exposition);
    add_facts(&exposition, false);
    add_facts(&exposition, true);
    open_family(&exposition, "sample_timestamp", "_seconds", "gauge",
                "when these values were read");
    add_name(&exposition);
    buffer_format(out, " %s\n", clock_format(time, session->monitor.wall_ns, TIME_EPOCH, true));
    strings_free(&exposition.labels);
}

void prometheus_default_columns(struct columns *columns)
{
    static const enum metric_group groups[] = {GROUP_TRAFFIC, GROUP_LINK, GROUP_ERRORS,
                                               GROUP_CONGESTION, GROUP_PFC};
    for (size_t i = 0; i < LENGTH(groups); i++)
        columns_add_group(columns, groups[i]);
}

static void add_page(const struct page *page, struct buffer *out)
{
    prometheus_add(page->session, &page->rows, &page->style->columns, out);
    buffer_add_char(out, '\n');
}

const struct format format_prometheus = {.rows = add_page};
