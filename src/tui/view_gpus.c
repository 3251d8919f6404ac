// SPDX-License-Identifier: GPL-2.0-or-later
/* GPUs: their use and health, and the port that each is nearest to. */
#include "tui/columns.h"
#include "tui/detail.h"
#include "tui/figure.h"

#include <math.h>

#define BYTES_PER_GB ((double)(1 << 30))

/* What can be wrong with a GPU's memory, worst first. */
static const struct {
    enum metric_id metric;
    const char *word, *label;
} memory_faults[] = {
    {METRIC_GPU_REMAP_FAILED, "failed", "remap failed"},
    {METRIC_GPU_ECC_ERRORS, "ECC", "uncorrectable"},
    {METRIC_GPU_REMAP_PENDING, "remap", "remap pending"},
    {METRIC_GPU_PAGES_PENDING, "retire", "pages to retire"},
};

static void add_entries(struct ui *ui)
{
    VECTOR_EACH (row, &ui->monitor->rows)
        if ((*row)->subject->kind == SUBJECT_GPU)
            list_add_row(ui, *row, false);
}

static double value_of(const struct place *place, enum metric_id metric)
{
    return overview_value(&place->ui->overview, place->entry->row, metric);
}

static void describe_memory(const struct place *place, struct field *field)
{
    const double used = value_of(place, METRIC_GPU_MEMORY),
                 total = value_of(place, METRIC_GPU_MEMORY_TOTAL);
    if (!isnan(used) && !isnan(total))
        field_set(field, INK_PLAIN, "%.*f/%.0f", field->width > 8, used / BYTES_PER_GB,
                  total / BYTES_PER_GB);
}

/* 0 if all that is known is well; NaN if nothing is. */
static double memory_health(const struct place *place)
{
    double health = NAN;
    for (size_t i = 0; i < LENGTH(memory_faults); i++) {
        const double value = value_of(place, memory_faults[i].metric);
        const size_t weight = LENGTH(memory_faults) - i;
        health = isnan(value) ? health : fmax(health, value > 0 ? (double)weight : 0);
    }
    return health;
}

static void describe_health(const struct place *place, struct field *field)
{
    const double health = memory_health(place);
    if (health > 0)
        field_set(field, INK_FAULT, "%s",
                  memory_faults[LENGTH(memory_faults) - (size_t)health].word);
    else if (health == 0)
        field_set(field, INK_GOOD, "ok");
}

static struct column whole_column(const struct ui *ui, enum metric_id metric, int rank)
{
    struct column column = column_metric(ui, metric, rank);
    column.size = column_new(column.heading, 4, 6, rank).size;
    column.describe = column_describe_count;
    return column;
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    struct column memory = column_metric(ui, METRIC_GPU_MEMORY, 1),
                  health = column_new("HEALTH", 6, 7, 2);
    struct column model = column_fact("MODEL", FACT_MODEL, 24, 8);
    struct column nearest = column_fact("NEAREST", FACT_NEAREST_PORT, 12, 3);
    column_rename(&memory, "memGB");
    memory.size = (struct column_size){7, 10, 0, 1};
    memory.describe = describe_memory;
    health.value = memory_health;
    health.describe = describe_health;
    model.size.least = 16;
    nearest.size.least = 9;
    VECTOR_PUSH(columns, column_name(ui, "GPU"));
    VECTOR_PUSH(columns, model);
    VECTOR_PUSH(columns, whole_column(ui, METRIC_GPU_UTIL, 0));
    VECTOR_PUSH(columns, column_bar(6));
    VECTOR_PUSH(columns, memory);
    VECTOR_PUSH(columns, whole_column(ui, METRIC_GPU_POWER, 3));
    VECTOR_PUSH(columns, whole_column(ui, METRIC_GPU_POWER_SHARE, 4));
    VECTOR_PUSH(columns, whole_column(ui, METRIC_GPU_TEMP, 1));
    VECTOR_PUSH(columns, whole_column(ui, METRIC_GPU_ENCODER, 5));
    VECTOR_PUSH(columns, whole_column(ui, METRIC_GPU_DECODER, 5));
    VECTOR_PUSH(columns, health);
    VECTOR_PUSH(columns, nearest);
    VECTOR_PUSH(columns, column_sparkline(ui, 7));
}

static void draw_faults(struct ui *ui, struct rect line, const struct row *row)
{
    for (size_t i = 0; i < LENGTH(memory_faults); i++) {
        const enum metric_id metric = memory_faults[i].metric;
        const double value = overview_value(&ui->overview, row, metric);
        char count[NUMBER_TEXT_SIZE];
        const char *text = isnan(value)                      ? "-"
                           : metric == METRIC_GPU_ECC_ERRORS ? figure_fit(count, value, 0, 6)
                           : value > 0                       ? "YES"
                                                             : "no";
        canvas_offer(&ui->canvas, &line, value > 0 ? INK_FAULT : INK_DIM, "%s%s %s", i ? "  " : "",
                     memory_faults[i].label, text);
    }
}

static void draw_detail(struct ui *ui, struct rect area, const struct entry *entry)
{
    const struct row *row = entry->row;
    struct rect inside = detail_frame(ui, area, row);
    struct plot memory = {ui->trend, row, SERIES_RX, 0, INK_TX};
    if (row->problem)
        canvas_text(&ui->canvas, rect_take_top(&inside, 1), ALIGN_LEFT, INK_WARNING, row->problem);
    else
        draw_faults(ui, rect_take_top(&inside, 1), row);
    const int half = (inside.width - 2) / 2;
    if (!row_latest(row, METRIC_GPU_MEMORY_TOTAL, &memory.top) || memory.top <= 0)
        memory.top = graph_highest(&memory, half);
    memory.top = fmax(ceil(memory.top / BYTES_PER_GB), 1) * BYTES_PER_GB;
    detail_draw_plot(ui, rect_take_left(&inside, half),
                     (struct plot){ui->trend, row, SERIES_USE, 100, INK_RX}, 1, "%gpu");
    detail_draw_plot(ui, rect_take_right(&inside, half), memory, BYTES_PER_GB, "memGB");
}

const struct view view_gpus = {
    .title = "GPUs",
    .groups = GROUP_BIT(GROUP_GPU),
    .add_entries = add_entries,
    .add_columns = add_columns,
    .draw_detail = draw_detail,
    .detail_least = DETAIL_GRAPH_LEAST_LINES,
    .detail_most = DETAIL_GRAPH_MOST_LINES,
    .has_gallery = true,
};
