// SPDX-License-Identifier: GPL-2.0-or-later
/* Health: errors and congestion for each port, and every counter of the selected one. */
#include "tui/columns.h"
#include "tui/counters.h"
#include "tui/detail.h"

#include <math.h>

enum {
    NAME_WIDTH = 22,
    BLOCK_LEAST_WIDTH = 36,
    BLOCK_FULL_WIDTH = 58
};

static void add_entries(struct ui *ui)
{
    VECTOR_EACH (row, &ui->monitor->rows)
        if (overview_is_port(*row))
            list_add_row(ui, *row, false);
}

static double error_rate(const struct place *place)
{
    return overview_gist(&place->ui->overview, place->entry->row)->error_rate;
}

static double flaps(const struct place *place)
{
    const struct row *row = place->entry->row;
    const double counted = fmax(overview_growth(row->cells[METRIC_LINK_FLAPS]),
                                overview_growth(row->cells[METRIC_LINK_DOWNED]));
    return row->link_drops ? fmax(counted, (double)row->link_drops) : counted;
}

static void describe_growth(const struct place *place, struct field *field)
{
    const struct row *row = place->entry->row;
    struct buffer text = {0};
    struct columns list;
    counters_list(row, true, &list);
    for (size_t i = 0; i < list.count && counters_weight(row->cells[list.ids[i]], list.ids[i]);
         i++) {
        buffer_join(&text, ", ", metrics[list.ids[i]].name);
        buffer_add(&text, row_status(row, list.ids[i]) == VALUE_STUCK ? " stuck" : "");
    }
    if (text.length)
        field_set(field, counters_ink(row->cells[list.ids[0]], list.ids[0]), "%s",
                  buffer_text(&text));
    else if (row->problem)
        field_set(field, INK_WARNING, "%s", row->problem);
    else if (!isnan(overview_gist(&place->ui->overview, row)->new_errors))
        field_set(field, INK_DIM, "nothing");
    buffer_free(&text);
}

static struct column figure_column(const char *heading, double (*value)(const struct place *),
                                   int rank)
{
    struct column column = column_new(heading, 5, 8, rank);
    column.align = ALIGN_RIGHT;
    column.metric = METRIC_SYMBOL_ERRORS;
    column.value = value;
    return column;
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    static const struct {
        enum metric_id metric;
        int rank;
    } rates[] = {{METRIC_XMIT_WAIT, 1},   {METRIC_RX_PAUSE, 2},        {METRIC_TX_PAUSE, 5},
                 {METRIC_CNP_HANDLED, 4}, {METRIC_CNP_SENT, 7},        {METRIC_ECN_MARKED, 7},
                 {METRIC_DISCARDS, 8},    {METRIC_OUT_OF_SEQUENCE, 8}, {METRIC_RETRANSMITS, 9},
                 {METRIC_TIMEOUTS, 9}};
    struct column flap_column = figure_column("flaps", flaps, 3);
    struct column grown = column_new("WHAT GREW", 14, 14, 2);
    flap_column.describe = column_describe_growth;
    grown.size.most = 200;
    grown.describe = describe_growth;
    VECTOR_PUSH(columns, column_name(ui, ui->overview.census.has_links ? "LINK" : "PORT"));
    VECTOR_PUSH(columns, column_state(3));
    VECTOR_PUSH(columns, column_new_errors(0));
    VECTOR_PUSH(columns, figure_column("err/s", error_rate, 6));
    VECTOR_PUSH(columns, column_errors(4));
    VECTOR_PUSH(columns, flap_column);
    for (size_t i = 0; i < LENGTH(rates); i++)
        VECTOR_PUSH(columns, column_if_present(ui, rates[i].metric,
                                               column_metric(ui, rates[i].metric, rates[i].rank)));
    VECTOR_PUSH(columns, grown);
}

/* With METRIC_COUNT, the headings. */
static void draw_counter(struct ui *ui, struct rect line, const struct row *row,
                         enum metric_id metric)
{
    static const char *const headings[] = {"/s", "new", "total"};
    const struct cell *cell = metric < METRIC_COUNT ? row->cells[metric] : NULL;
    const int line_width = line.width;
    for (int part = PART_TOTAL; part >= PART_RATE; part--) {
        const int width = int_clamp((line_width - NAME_WIDTH) / 3, part == PART_RATE ? 5 : 6, 12);
        struct field field = {.width = width - 1};
        if (cell)
            counters_describe(ui, row, cell, (enum counter_part)part, &field);
        canvas_text(&ui->canvas, rect_take_right(&line, width), ALIGN_RIGHT,
                    !cell                    ? INK_DIM
                    : field.ink == INK_FAULT ? counters_ink(cell, metric)
                                             : field.ink,
                    cell ? field.text : headings[part]);
    }
    if (cell)
        canvas_text(&ui->canvas, line, ALIGN_LEFT, counters_ink(cell, metric),
                    metrics[metric].name);
}

static void draw_detail(struct ui *ui, struct rect area, const struct entry *entry)
{
    const struct row *row = entry->row;
    struct rect inside = detail_frame(ui, area, row);
    struct rect bottom = {inside.x, area.y + area.height - 1, inside.width, 1};
    struct columns list;
    counters_list(row, false, &list);
    if (!list.count) {
        canvas_wrap(&ui->canvas, inside, INK_DIM,
                    row->problem ? row->problem : "No health counter has been read.");
        return;
    }
    if (counters_draw_stuck(ui, rect_line(inside, inside.height - 1), row, METRIC_COUNT))
        inside.height--;
    const int lines = int_max(inside.height - 1, 1), needed = ((int)list.count + lines - 1) / lines;
    const int blocks = int_clamp(needed, 1, (inside.width + 2) / (BLOCK_LEAST_WIDTH + 2));
    const int width = int_min((inside.width + 2) / blocks - 2, BLOCK_FULL_WIDTH);
    if (needed > blocks) {
        counters_list(row, true, &list);
        canvas_offer(&ui->canvas, &bottom, INK_DIM, " %d more: Enter ",
                     (int)list.count - blocks * lines);
    }
    for (int block = 0; block < blocks; block++) {
        const struct rect part = {inside.x + block * (width + 2), inside.y, width, inside.height};
        draw_counter(ui, rect_line(part, 0), row, METRIC_COUNT);
        for (int line = 0; line < lines && block * lines + line < (int)list.count; line++)
            draw_counter(ui, rect_line(part, line + 1), row, list.ids[block * lines + line]);
    }
}

const struct view view_health = {
    .title = "Health",
    .groups = GROUP_BIT(GROUP_ERRORS) | GROUP_BIT(GROUP_CONGESTION) | GROUP_BIT(GROUP_PFC),
    .add_entries = add_entries,
    .add_columns = add_columns,
    .draw_detail = draw_detail,
    .detail_least = 6,
    .detail_most = 18,
    .open = ui_open_counters,
    .has_gallery = true,
    .lists_rows = true,
};
