// SPDX-License-Identifier: GPL-2.0-or-later
/* The columns that show something of an entry's row. */
#include "tui/columns.h"

#include "tui/graph.h"

#include <math.h>
#include <string.h>

static void describe_name(const struct place *place, struct field *field)
{
    const struct entry *entry = place->entry;
    field_set(field, entry->mark ? ink_of_mark(entry->mark) : INK_PLAIN, "%s",
              entry->row->subject->name);
}

struct column column_name(const struct ui *ui, const char *heading)
{
    const int longest = ui->list.name_width;
    struct column column =
        column_new(heading, int_min(longest, ui->canvas.width < 60 ? 14 : 18), longest, 0);
    column.align = ALIGN_NAME;
    column.describe = describe_name;
    return column;
}

static const struct gist *gist_of(const struct place *place)
{
    return overview_gist(&place->ui->overview, place->entry->row);
}

/* The worse the state, the higher. */
static double rank_state(const struct place *place)
{
    const enum link_state state = place->entry->row->link.state;
    return state == LINK_UP ? gist_of(place)->is_late : 2.0 + (int)state;
}

static void describe_state(const struct place *place, struct field *field)
{
    const struct row *row = place->entry->row;
    if (row->link.state == LINK_UP && gist_of(place)->is_late)
        field_set(field, INK_WARNING, "late");
    else if (row->link.state != LINK_UNKNOWN)
        field_set(field,
                  row->link.state == LINK_UP                         ? INK_GOOD
                  : row->link.state != LINK_DOWN || row->has_been_up ? INK_FAULT
                                                                     : INK_DIM,
                  "%s", link_state_names[row->link.state]);
}

struct column column_state(int rank)
{
    struct column column = column_new("STATE", 6, 6, rank);
    column.value = rank_state;
    column.describe = describe_state;
    return column;
}

static double link_rate(const struct place *place)
{
    const uint64_t bits_per_s = place->entry->row->link.bits_per_s;
    return bits_per_s ? (double)bits_per_s : NAN;
}

/* In a narrow column "100G NDR 1X" loses its generation: the width says more. */
static void describe_link(const struct place *place, struct field *field)
{
    char text[LINK_TEXT_SIZE];
    link_format_rate(text, &place->entry->row->link);
    char *first = strchr(text, ' '), *last = strrchr(text, ' ');
    if (first && field->width < place->column->size.full)
        memmove(first, last > first ? last : "", last > first ? strlen(last) + 1 : 1);
    field_set(field, *text == '-' ? INK_DIM : INK_PLAIN, "%s", text);
}

struct column column_link(int rank)
{
    struct column column = column_new("LINK", 7, 12, rank);
    column.value = link_rate;
    column.describe = describe_link;
    return column;
}

static const char *fact_word(const struct place *place)
{
    return place->entry->row->subject->facts[place->column->argument];
}

struct column column_fact(const char *heading, enum fact fact, int full, int rank)
{
    struct column column = column_new(heading, int_min(full, 10), full, rank);
    column.argument = fact;
    column.word = fact_word;
    return column;
}

static double metric_value(const struct place *place)
{
    const struct gist *gist = gist_of(place);
    const bool flipped = place->entry->is_flipped;
    switch (place->column->metric) {
    case METRIC_IFUTIL:
        return gist->use;
    case METRIC_RX_BYTES:
        return flipped ? gist->tx : gist->rx;
    case METRIC_TX_BYTES:
        return flipped ? gist->rx : gist->tx;
    case METRIC_XMIT_WAIT:
        return gist->wait;
    default:
        return overview_value(&place->ui->overview, place->entry->row, place->column->metric);
    }
}

static const char *metric_word(const struct place *place)
{
    return row_text(place->entry->row, place->column->metric);
}

struct column column_metric(const struct ui *ui, enum metric_id metric, int rank)
{
    char heading[HEADING_SIZE];
    const bool is_share = metrics[metric].unit == UNIT_PERCENT;
    struct column column = column_new(display_heading(heading, metric, ui->style->units),
                                      is_share ? 5 : 6, is_share ? 7 : 10, rank);
    column.metric = metric;
    column.has_metric = true;
    column.measure = metric == METRIC_IFUTIL      ? 1 + MEASURE_USE
                     : metric == METRIC_XMIT_WAIT ? 1 + MEASURE_WAIT
                                                  : 0;
    if (metrics[metric].kind == KIND_TEXT) {
        column.word = metric_word;
        column.size.most = metric == METRIC_HOLDERS ? 60 : 0;
        return column;
    }
    column.align = ALIGN_RIGHT;
    column.value = metric_value;
    column.total = metrics[metric].kind == KIND_COUNTER ? TOTAL_SUM
                   : metric == METRIC_IFUTIL            ? TOTAL_SHARE
                                                        : TOTAL_NONE;
    return column;
}

struct column column_if_present(const struct ui *ui, enum metric_id metric, struct column column)
{
    if (!ui->overview.census.has_metric[metric])
        column.size = (struct column_size){0};
    return column;
}

static void draw_bar(struct canvas *canvas, struct rect line, const struct place *place)
{
    const struct place figure = {place->ui, place->entry, place->column - 1};
    const double percent = figure.column->value(&figure);
    if (!isnan(percent))
        graph_bar(canvas, line, percent / 100, ink_of_use(percent));
}

struct column column_bar(int rank)
{
    struct column column = column_new("", 6, 6, rank);
    column.size.most = 30;
    column.draw = draw_bar;
    return column;
}

static void draw_sparkline(struct canvas *canvas, struct rect line, const struct place *place)
{
    graph_plot(canvas, line,
               &(struct plot){place->ui->trend, place->entry->row, SERIES_USE, 100, INK_RX});
}

struct column column_sparkline(const struct ui *ui, int rank)
{
    struct column column = column_new("HISTORY", 8, 8, rank);
    column.size.most = (int)ui->trend->depth;
    column.align = ALIGN_RIGHT;
    column.draw = draw_sparkline;
    return column;
}

static double new_errors(const struct place *place)
{
    return gist_of(place)->new_errors;
}

static double errors(const struct place *place)
{
    return gist_of(place)->errors;
}

struct column column_new_errors(int rank)
{
    struct column column = column_new("+errors", 7, 8, rank);
    column.align = ALIGN_RIGHT;
    column.value = new_errors;
    column.tie_break = errors;
    column.measure = 1 + MEASURE_ERRORS;
    column.describe = column_describe_growth;
    return column;
}

static void describe_errors(const struct place *place, struct field *field)
{
    if (gist_of(place)->has_stuck)
        field_set_unknown(field, VALUE_STUCK);
    else
        column_describe_count(place, field);
}

struct column column_errors(int rank)
{
    struct column column = column_new("errors", 6, 8, rank);
    column.align = ALIGN_RIGHT;
    column.value = errors;
    column.describe = describe_errors;
    return column;
}
