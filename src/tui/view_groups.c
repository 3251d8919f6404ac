// SPDX-License-Identifier: GPL-2.0-or-later
/* A cluster by switch, and by host. */
#include "tui/view_groups.h"

#include "tui/columns.h"

#include <math.h>

static enum grouping grouping_of(const struct ui *ui)
{
    return ui->view == VIEW_SWITCHES ? BY_SWITCH : BY_HOST;
}

/* FNV-1a: a group has no index that lasts. */
static uint64_t id_of(const char *name)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *name; name++)
        hash = (hash ^ (unsigned char)*name) * UINT64_C(0x100000001b3);
    return hash | 1;
}

void view_groups_add_entries(struct ui *ui)
{
    groups_build(&ui->groups, grouping_of(ui), ui->monitor, &ui->overview);
    VECTOR_EACH (group, &ui->groups)
        list_add(ui, (struct entry){.id = id_of(group->name), .item = group, .mark = group->mark},
                 group->name, NULL);
}

static const struct group *group_of(const struct place *place)
{
    return place->entry->item;
}

static void describe_name(const struct place *place, struct field *field)
{
    const struct group *group = group_of(place);
    field_set(field, group->mark ? ink_of_mark(group->mark) : INK_PLAIN, "%s", group->name);
}

static double member_value(const struct place *place)
{
    return *(const double *)(const void *)((const char *)group_of(place) + place->column->argument);
}

static double all_errors(const struct place *place)
{
    return group_of(place)->errors;
}

static double mean_use(const struct place *place)
{
    const struct group *group = group_of(place);
    return group->measured ? group->use_sum / (double)group->measured : NAN;
}

static double not_up(const struct place *place)
{
    return (double)(group_of(place)->members - group_of(place)->up);
}

static void describe_up(const struct place *place, struct field *field)
{
    const struct group *group = group_of(place);
    if (!group->up && group->first->link.state == LINK_SILENT)
        field_set(field, INK_FAULT, "silent");
    else
        field_set(field, group->up < group->members ? INK_FAULT : INK_GOOD, "%zu/%zu", group->up,
                  group->members);
}

static void describe_problem(const struct place *place, struct field *field)
{
    const char *problem = group_of(place)->first->problem;
    field_set(field, INK_WARNING, "%s", problem ? problem : "");
}

/* A port's column, fed from the group's member at `offset`. */
static struct column of_group(struct column column, size_t offset)
{
    column.argument = offset;
    column.value = member_value;
    column.tie_break = column.tie_break ? all_errors : NULL;
    return column;
}

static struct column share_column(const struct ui *ui, const char *heading, size_t offset, int rank)
{
    struct column column = of_group(column_metric(ui, METRIC_IFUTIL, rank), offset);
    column_rename(&column, heading);
    column.measure = offset == offsetof(struct group, use_most) ? column.measure : 0;
    return column;
}

void view_groups_add_columns(const struct ui *ui, struct column_set *columns)
{
    struct column name = column_name(ui, grouping_of(ui) == BY_SWITCH ? "SWITCH" : "HOST");
    struct column up = column_new("UP", 7, 7, 1), mean = share_column(ui, "%mean", 0, 2);
    struct column errors = of_group(column_errors(8), offsetof(struct group, errors));
    struct column problem = column_new("", 10, 10, 9);
    name.describe = describe_name;
    up.align = ALIGN_RIGHT;
    up.value = not_up;
    up.describe = describe_up;
    mean.value = mean_use;
    errors.describe = column_describe_count;
    problem.size.most = 200;
    problem.describe = describe_problem;
    VECTOR_PUSH(columns, name);
    VECTOR_PUSH(columns, up);
    VECTOR_PUSH(columns,
                of_group(column_metric(ui, METRIC_RX_BYTES, 6), offsetof(struct group, rx)));
    VECTOR_PUSH(columns,
                of_group(column_metric(ui, METRIC_TX_BYTES, 6), offsetof(struct group, tx)));
    VECTOR_PUSH(columns, share_column(ui, "%min", offsetof(struct group, use_least), 5));
    VECTOR_PUSH(columns, mean);
    VECTOR_PUSH(columns, share_column(ui, "%max", offsetof(struct group, use_most), 1));
    VECTOR_PUSH(columns, column_bar(7));
    VECTOR_PUSH(columns,
                of_group(column_metric(ui, METRIC_XMIT_WAIT, 4), offsetof(struct group, wait)));
    VECTOR_PUSH(columns, of_group(column_new_errors(3), offsetof(struct group, new_errors)));
    VECTOR_PUSH(columns, errors);
    VECTOR_PUSH(columns, problem);
}

void view_groups_open(struct ui *ui, const struct entry *entry)
{
    ui_open_group(ui, grouping_of(ui), ((const struct group *)entry->item)->name);
}

const char *view_groups_explain(const struct ui *ui)
{
    if (grouping_of(ui) == BY_SWITCH)
        return "No switch was found.";
    return "No adapter's description names its host. Set the descriptions to 'HOST DEVICE', as "
           "rdma-ndd does, or give --node-name-map.";
}

const struct view view_switches = {
    .title = "Switches",
    .add_entries = view_groups_add_entries,
    .add_columns = view_groups_add_columns,
    .explain_emptiness = view_groups_explain,
    .open = view_groups_open,
    .is_measured = true,
};

const struct view view_hosts = {
    .title = "Hosts",
    .add_entries = view_groups_add_entries,
    .add_columns = view_groups_add_columns,
    .explain_emptiness = view_groups_explain,
    .open = view_groups_open,
    .is_measured = true,
};
