// SPDX-License-Identifier: GPL-2.0-or-later
/* A cluster's links, ranked, with both ends named; and those of one switch or host. */
#include "base/text.h"
#include "tui/columns.h"
#include "tui/detail.h"

#include <string.h>

static void add_links(struct ui *ui)
{
    VECTOR_EACH (row, &ui->monitor->rows)
        if (overview_is_port(*row))
            list_add_row(ui, *row, false);
}

/* A link's end as the entry sees it. */
static const char *end_fact(const struct entry *entry, bool other, enum fact near, enum fact far)
{
    return subject_fact(entry->row->subject, other != entry->is_flipped ? far : near);
}

static int compare_own_ports(const void *left, const void *right)
{
    return text_compare(end_fact(left, false, FACT_PORT, FACT_PEER_PORT),
                        end_fact(right, false, FACT_PORT, FACT_PEER_PORT));
}

static void add_members(struct ui *ui)
{
    VECTOR_EACH (row, &ui->monitor->rows)
        for (int far = 0; far < 2; far++) {
            const char *name = groups_name_at(*row, ui->opened_grouping, far);
            if (name && strcmp(name, ui->opened_group) == 0)
                list_add_row(ui, *row, far);
        }
    if (ui->opened_grouping == BY_SWITCH)
        VECTOR_SORT(&ui->list, compare_own_ports);
}

static void describe_end(const struct place *place, struct field *field)
{
    const struct entry *entry = place->entry;
    const bool other = place->column->argument;
    const char *node = end_fact(entry, other, FACT_NODE, FACT_PEER_NODE);
    if (*node)
        field_set(field, entry->mark && !other ? ink_of_mark(entry->mark) : INK_PLAIN, "%s:%s",
                  node, end_fact(entry, other, FACT_PORT, FACT_PEER_PORT));
}

/* Measured on the first entries only: a fabric has too many to measure for each key. */
static int measure_ends(const struct ui *ui, const struct column *column)
{
    enum {
        MEASURED = 256
    };
    int longest = 0;
    for (size_t i = 0; i < ui->list.count && i < MEASURED; i++) {
        struct field field;
        column_describe(
            &(struct place){
                ui,
                &ui->list.items[i * ui->list.count /
                                (ui->list.count < MEASURED ? ui->list.count : MEASURED)],
                column},
            0, &field);
        longest = int_max(longest, canvas_measure(&ui->canvas, field.text));
    }
    return longest;
}

static struct column end_column(const struct ui *ui, const char *heading, bool other)
{
    struct column column = column_new(heading, 0, 0, other);
    column.align = ALIGN_NAME;
    column.argument = other;
    column.describe = describe_end;
    const int longest = int_max(measure_ends(ui, &column),
                                other || ui->view == VIEW_MEMBERS ? 0 : ui->list.name_width);
    column.size =
        column_new(heading, int_min(longest, ui->canvas.width < 60 ? 14 : 18), longest, other).size;
    return column;
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    const bool has_links = ui->overview.census.has_links;
    struct column other_end = end_column(ui, "OTHER END", true);
    if (!has_links)
        other_end.size = (struct column_size){0};
    VECTOR_PUSH(columns, has_links ? end_column(ui, "END", false) : column_name(ui, "PORT"));
    VECTOR_PUSH(columns, other_end);
    VECTOR_PUSH(columns, column_state(4));
    VECTOR_PUSH(columns, column_link(6));
    VECTOR_PUSH(columns, column_metric(ui, METRIC_RX_BYTES, 5));
    VECTOR_PUSH(columns, column_metric(ui, METRIC_TX_BYTES, 5));
    VECTOR_PUSH(columns, column_metric(ui, METRIC_IFUTIL, 1));
    VECTOR_PUSH(columns, column_bar(7));
    VECTOR_PUSH(columns, column_metric(ui, METRIC_XMIT_WAIT, 3));
    VECTOR_PUSH(columns, column_new_errors(2));
    VECTOR_PUSH(columns, column_errors(8));
    VECTOR_PUSH(columns, column_sparkline(ui, 9));
}

const struct view view_links = {
    .title = "Links",
    .add_entries = add_links,
    .add_columns = add_columns,
    DETAIL_OF_TRAFFIC,
    .lists_rows = true,
    .is_measured = true,
};

const struct view view_members = {
    .title = "Links",
    .add_entries = add_members,
    .add_columns = add_columns,
    DETAIL_OF_TRAFFIC,
    .has_totals = true,
};
