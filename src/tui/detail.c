// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/detail.h"

#include "base/text.h"
#include "tui/actions.h"
#include "tui/columns.h"
#include "tui/figure.h"

#include <math.h>

enum {
    AXIS_WIDTH = 7
};

/* In the order of their worth, since the last are left out where there is no room. */
static const struct {
    enum fact fact;
    const char *label;
} identity[] = {
    {FACT_CLOCK_SKEW, "clock"}, {FACT_NETDEV, "netdev"},     {FACT_NEAREST_PORT, "near"},
    {FACT_NUMA, "NUMA"},        {FACT_PCIE, "PCIe"},         {FACT_SOURCE, "source"},
    {FACT_MODEL, "model"},      {FACT_FIRMWARE, "firmware"}, {FACT_GUID, "GUID"},
    {FACT_PCI, "PCI"},          {FACT_DRIVER, "driver"},     {FACT_ADDRESSES, "IP"},
    {FACT_BOARD, "board"},      {FACT_PEER_LID, "peer LID"}, {FACT_BEST_RATE, "best Gb/s"},
};

/* Goes on to the area's next line if this one is full. */
static void add_fact(struct canvas *canvas, struct rect *area, struct rect *line, const char *label,
                     const char *value)
{
    const int width = canvas_measure(canvas, label) + canvas_measure(canvas, value) + 2;
    if (!*value)
        return;
    if (width > line->width && area->height)
        *line = rect_take_top(area, 1);
    if (width > line->width)
        return;
    canvas_add(canvas, line, INK_DIM, "%s ", label);
    canvas_add(canvas, line, INK_PLAIN, "%s ", value);
    canvas_offer(canvas, line, INK_PLAIN, " ");
}

void detail_draw_facts(struct ui *ui, struct rect area, const struct row *row)
{
    const struct subject *subject = row->subject;
    struct rect line = rect_take_top(&area, 1);
    char text[256];
    if (subject->facts[FACT_PEER_NODE])
        add_fact(&ui->canvas, &area, &line, "to",
                 text_format(text, sizeof(text), "%s:%s", subject->facts[FACT_PEER_NODE],
                             subject_fact(subject, FACT_PEER_PORT)));
    if (row->link.lid)
        add_fact(&ui->canvas, &area, &line, "LID",
                 text_format(text, sizeof(text), "%u", row->link.lid));
    for (size_t i = 0; i < LENGTH(identity); i++)
        add_fact(&ui->canvas, &area, &line, identity[i].label,
                 subject_fact(subject, identity[i].fact));
    if (row->link.layer)
        add_fact(&ui->canvas, &area, &line, "layer", link_layer_names[row->link.layer]);
    if (row->link.physical)
        add_fact(&ui->canvas, &area, &line, "physical", link_physical_names[row->link.physical]);
}

struct rect detail_frame(struct ui *ui, struct rect area, const struct row *row)
{
    const struct rect inside = canvas_box(&ui->canvas, area);
    struct rect title = {inside.x - 1, area.y, inside.width + 1, 1};
    canvas_add(&ui->canvas, &title, INK_STRONG, " %s  ", row->subject->name);
    detail_draw_facts(ui, title, row);
    return inside;
}

const char *detail_trouble(const struct ui *ui, const struct row *row)
{
    if (row->problem)
        return row->problem;
    if (row->link.state != LINK_UP && row->link.state != LINK_UNKNOWN)
        return link_explain_state(&row->link);
    return overview_gist(&ui->overview, row)->is_late ? "its latest reading is overdue" : NULL;
}

static void draw_tick(struct canvas *canvas, struct rect axis, int line, double value)
{
    char text[NUMBER_TEXT_SIZE];
    struct rect label = rect_line(axis, line);
    const unsigned decimals = fabs(value - round(value)) < 1e-6 ? 0
                              : value < 0.1                     ? 3
                              : value < 1                       ? 2
                                                                : 1;
    canvas_put(canvas, rect_take_right(&label, 1).x, label.y, L'┤', INK_DIM);
    canvas_text(canvas, label, ALIGN_RIGHT, INK_DIM,
                figure_fit(text, value, decimals, label.width));
}

void detail_draw_plot(struct ui *ui, struct rect area, struct plot plot, double divisor,
                      const char *unit)
{
    const struct rect axis = rect_take_left(&area, AXIS_WIDTH);
    const int below = area.y + area.height;
    if (area.width < 1 || area.height < 1)
        return;
    canvas_fill(&ui->canvas, (struct rect){area.x - 1, area.y, 1, area.height}, L'│', INK_DIM);
    if (area.height > 1)
        draw_tick(&ui->canvas, axis, area.height - 1, 0);
    /* The half-way mark lies inside the middle line, or at the top of the lower half. */
    if (area.height > 3)
        draw_tick(&ui->canvas, axis, area.height / 2, plot.top / divisor / 2);
    draw_tick(&ui->canvas, axis, 0, plot.top / divisor);
    graph_plot(&ui->canvas, area, &plot);
    canvas_text(&ui->canvas, (struct rect){axis.x, below, axis.width - 1, 1}, ALIGN_RIGHT, INK_DIM,
                unit);
    graph_time_axis(&ui->canvas, (struct rect){area.x, below, area.width, 1}, ui->trend);
}

static void draw_statistics(struct ui *ui, struct rect line, const struct row *row,
                            enum metric_id metric)
{
    const struct cell *cell = row->cells[metric];
    const int width = line.width < 50 ? 6 : 10;
    char text[NUMBER_TEXT_SIZE], time[TIME_TEXT_SIZE];
    double mean = 0;
    if (!cell_mean(cell, &mean) || !cell->peak_wall_ns)
        return;
    canvas_offer(&ui->canvas, &line, INK_PLAIN, " avg %s",
                 figure_of_metric(text, metric, ui->style->units, mean, width));
    canvas_offer(&ui->canvas, &line, INK_PLAIN, "%speak %s", line.width < 28 ? " " : "  ",
                 figure_of_metric(text, metric, ui->style->units, cell->peak, width));
    if (line.width > 32)
        canvas_add(&ui->canvas, &line, INK_DIM, " at %s",
                   clock_format(time, cell->peak_wall_ns, TIME_HMS, false));
    number_format_bytes(text, cell->total);
    if (!canvas_offer(&ui->canvas, &line, INK_PLAIN, "  total %s", text) &&
        !canvas_offer(&ui->canvas, &line, INK_PLAIN, " total %s", text))
        canvas_offer(&ui->canvas, &line, INK_PLAIN, " sum %s", text);
}

static void draw_direction(struct ui *ui, struct rect area, struct plot plot, const char *label)
{
    struct rect line = rect_take_top(&area, 1);
    char unit[16];
    canvas_add(&ui->canvas, &line, plot.ink, "%s", label);
    draw_statistics(ui, line, plot.row,
                    plot.series == SERIES_RX ? METRIC_RX_BYTES : METRIC_TX_BYTES);
    detail_draw_plot(ui, area, plot, display_divisor(METRIC_RX_BYTES, ui->style->units),
                     text_format(unit, sizeof(unit), "%s/s", units_names[ui->style->units]));
}

void detail_draw_traffic(struct ui *ui, struct rect area, const struct entry *entry)
{
    if (!entry->row)
        return;
    const double divisor = display_divisor(METRIC_RX_BYTES, ui->style->units);
    const char *trouble = detail_trouble(ui, entry->row);
    struct rect inside = detail_frame(ui, area, entry->row);
    struct plot rx = {ui->trend, entry->row, SERIES_RX, 0, INK_RX};
    struct plot tx = {ui->trend, entry->row, SERIES_TX, 0, INK_TX};
    if (trouble) {
        struct rect part = {inside.x, inside.y, inside.width, int_min(inside.height, 3)};
        rect_take_top(&inside, int_min(canvas_wrap(&ui->canvas, part, INK_WARNING, trouble), 3));
    }
    const int half = (inside.width - 2) / 2, periods = half - AXIS_WIDTH;
    const double highest = fmax(graph_highest(&rx, periods), graph_highest(&tx, periods));
    rx.top = tx.top = graph_round_up(highest > 0 ? fmax(highest / divisor, 0.01) : 1) * divisor;
    if (inside.height < 2)
        return;
    draw_direction(ui, rect_take_left(&inside, half), rx, "rx");
    draw_direction(ui, rect_take_right(&inside, half), tx, "tx");
}

static void draw_tile(struct ui *ui, struct rect area, int position)
{
    const struct entry *entry = &ui->list.items[position];
    const double use = overview_gist(&ui->overview, entry->row)->use;
    const struct rect inside = canvas_box(&ui->canvas, area);
    struct rect title = {inside.x - 1, area.y, inside.width + 1, 1};
    const enum ink ink = entry->mark ? ink_of_mark(entry->mark) : INK_STRONG;
    canvas_add(&ui->canvas, &title, position == ui_state(ui)->cursor ? INK_SELECTED : ink, " %s%s ",
               entry->mark ? "! " : "", entry->row->subject->name);
    if (!isnan(use))
        canvas_offer(&ui->canvas, &title, INK_PLAIN, " %.0f%% ", use);
    detail_draw_plot(ui, (struct rect){inside.x - 3, inside.y, inside.width + 3, inside.height},
                     (struct plot){ui->trend, entry->row, SERIES_USE, 100, INK_GOOD}, 1, "%");
    ui_add_target(ui, area, action_click_entry, position);
}

void detail_draw_gallery(struct ui *ui, struct rect area)
{
    const int count = (int)ui->list.count;
    const struct grid grid = layout_grid(area, count, 26, 5);
    const int page = grid.across * grid.down, first = page ? ui_state(ui)->cursor / page * page : 0;
    for (int i = 0; i < page && first + i < count; i++)
        draw_tile(ui, layout_tile(area, grid, i), first + i);
}
