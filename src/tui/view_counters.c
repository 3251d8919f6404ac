// SPDX-License-Identifier: GPL-2.0-or-later
/* One port opened: each of its health counters with its meaning, or its driver's other counters. */
#include "base/text.h"
#include "tui/columns.h"
#include "tui/counters.h"
#include "tui/detail.h"

/* An entry's id is 1 + its metric, or DRIVER_IDS + the place of its driver counter. */
#define DRIVER_IDS (1 + (uint64_t)METRIC_COUNT)

static enum metric_id metric_of(const struct entry *entry)
{
    return entry->id < DRIVER_IDS ? (enum metric_id)(entry->id - 1) : METRIC_COUNT;
}

static const char *name_of(const struct entry *entry)
{
    return entry->id < DRIVER_IDS ? metrics[metric_of(entry)].name
                                  : entry->row->driver_counters.items[entry->id - DRIVER_IDS].name;
}

static void add_entry(struct ui *ui, const struct row *row, uint64_t id, const struct cell *cell)
{
    const struct entry entry = {.id = id, .row = row, .item = cell};
    list_add(ui, entry, name_of(&entry), NULL);
}

static void add_counters(struct ui *ui)
{
    const struct row *row = monitor_find(ui->monitor, ui->opened_row);
    struct columns list = {.count = 0};
    if (row)
        counters_list(row, false, &list);
    for (size_t i = 0; i < list.count; i++)
        add_entry(ui, row, 1 + (uint64_t)list.ids[i], row->cells[list.ids[i]]);
    for (enum metric_id metric = 0; row && metric <= METRIC_TX_BYTES; metric++)
        if (row->cells[metric])
            add_entry(ui, row, 1 + (uint64_t)metric, row->cells[metric]);
}

static int compare_names(const void *left, const void *right)
{
    return text_compare(name_of(left), name_of(right));
}

static void add_driver_counters(struct ui *ui)
{
    const struct row *row = monitor_find(ui->monitor, ui->opened_row);
    for (size_t i = 0; row && i < row->driver_counters.count; i++)
        add_entry(ui, row, DRIVER_IDS + i, &row->driver_counters.items[i].cell);
    VECTOR_SORT(&ui->list, compare_names);
}

/* Traffic is meant to grow. */
static enum ink ink_of(const struct entry *entry)
{
    return metric_of(entry) <= METRIC_TX_BYTES ? INK_PLAIN
                                               : counters_ink(entry->item, metric_of(entry));
}

static void describe_name(const struct place *place, struct field *field)
{
    field_set(field, ink_of(place->entry), "%s", name_of(place->entry));
}

static double part_value(const struct place *place)
{
    return counters_part(place->ui, place->entry->row, place->entry->item,
                         (enum counter_part)place->column->argument);
}

static void describe_part(const struct place *place, struct field *field)
{
    counters_describe(place->ui, place->entry->row, place->entry->item,
                      (enum counter_part)place->column->argument, field);
    if (field->ink == INK_FAULT)
        field->ink = ink_of(place->entry);
}

static void describe_meaning(const struct place *place, struct field *field)
{
    const enum metric_id metric = metric_of(place->entry);
    field_set(field, INK_DIM, "%s", metric < METRIC_COUNT ? metrics[metric].help : "");
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    static const char *const headings[] = {"/s", "new", "total"};
    struct column name = column_name(ui, ui->view == VIEW_DRIVER ? "DRIVER COUNTER" : "COUNTER");
    struct column meaning = column_new(ui->view == VIEW_DRIVER ? "" : "MEANING", 20, 20, 2);
    name.describe = describe_name;
    VECTOR_PUSH(columns, name);
    for (size_t part = PART_RATE; part <= PART_TOTAL; part++) {
        struct column column = column_new(headings[part], 7, 16, 1);
        column.align = ALIGN_RIGHT;
        column.argument = part;
        column.value = part_value;
        column.describe = describe_part;
        VECTOR_PUSH(columns, column);
    }
    meaning.size.most = 200;
    meaning.describe = describe_meaning;
    VECTOR_PUSH(columns, meaning);
}

static void draw_detail(struct ui *ui, struct rect area, const struct entry *entry)
{
    const struct cell *cell = entry->item;
    struct rect inside = canvas_box(&ui->canvas, area);
    struct rect title = {inside.x - 1, area.y, inside.width + 1, 1},
                line = rect_take_top(&inside, 1);
    char time[TIME_TEXT_SIZE];
    canvas_add(&ui->canvas, &title, INK_STRONG, " %s ", entry->row->subject->name);
    canvas_offer(&ui->canvas, &title, INK_DIM, " new since %s ",
                 clock_format(time, ui->monitor->start_wall_ns, TIME_HMS, false));
    detail_draw_facts(ui, inside, entry->row);
    if (cell->status == VALUE_STUCK && counters_draw_stuck(ui, line, entry->row, metric_of(entry)))
        return;
    if (cell->status != VALUE_KNOWN && cell->status != VALUE_PENDING)
        canvas_add(&ui->canvas, &line, INK_WARNING, "Unknown: %s",
                   entry->row->problem ? entry->row->problem : value_status_names[cell->status]);
    else if (metric_of(entry) < METRIC_COUNT)
        canvas_add(&ui->canvas, &line, INK_ACCENT, "%s", metrics[metric_of(entry)].help);
}

static const char *explain_counters(const struct ui *ui)
{
    const struct row *row = monitor_find(ui->monitor, ui->opened_row);
    return row && detail_trouble(ui, row) ? detail_trouble(ui, row) : "It has no counters.";
}

static const char *explain_driver(const struct ui *ui)
{
    return ui->session->feed->is_local
               ? "No counters yet. They come with the next sample, if the driver has others."
               : "A driver's other counters are shown for this host's own ports, live.";
}

const struct view view_counters = {
    .title = "Counters",
    .groups = GROUP_BIT(GROUP_ERRORS) | GROUP_BIT(GROUP_CONGESTION) | GROUP_BIT(GROUP_PFC),
    .add_entries = add_counters,
    .add_columns = add_columns,
    .explain_emptiness = explain_counters,
    .draw_detail = draw_detail,
    .detail_least = 6,
    .detail_most = 6,
};

const struct view view_driver = {
    .title = "Driver",
    .groups = GROUP_BIT(GROUP_DRIVER),
    .add_entries = add_driver_counters,
    .add_columns = add_columns,
    .explain_emptiness = explain_driver,
    .draw_detail = draw_detail,
    .detail_least = 6,
    .detail_most = 6,
};
