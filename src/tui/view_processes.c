// SPDX-License-Identifier: GPL-2.0-or-later
/* Processes: who holds QPs on which port. The kernel counts no traffic for them, so none is shown.
 */
#include "base/text.h"
#include "tui/columns.h"
#include "tui/detail.h"

#include <string.h>

static bool has_fresh_list(const struct ui *ui)
{
    return ui->monitor->has_processes && ui->processes_period >= ui->overview.late_before;
}

static int compare_entries(const void *left, const void *right)
{
    const struct process *a = ((const struct entry *)left)->item,
                         *b = ((const struct entry *)right)->item;
    if (a->pid != b->pid)
        return a->pid - 1 < b->pid - 1 ? -1 : 1; /* the kernel's 0 comes last */
    return text_compare(a->port, b->port);
}

static void add_entries(struct ui *ui)
{
    if (!has_fresh_list(ui))
        return;
    VECTOR_EACH (process, &ui->monitor->processes) {
        const struct row *row = monitor_find(ui->monitor, process->port);
        char pid[NUMBER_TEXT_SIZE];
        if (!row)
            continue;
        number_format_u64(pid, process->pid);
        list_add(ui,
                 (struct entry){.id = (uint64_t)process->pid << 32 | (row->index + 1),
                                .row = row,
                                .item = process},
                 process->port,
                 (const char *const[]){pid, process->user, process->command, process->job, NULL});
    }
    VECTOR_SORT(&ui->list, compare_entries);
}

static const struct process *process_of(const struct place *place)
{
    return place->entry->item;
}

static void describe_pid(const struct place *place, struct field *field)
{
    if (process_of(place)->pid)
        field_set(field, INK_PLAIN, "%u", process_of(place)->pid);
    else if (*process_of(place)->user)
        field_set(field, INK_DIM, "kernel");
}

static const char *member_word(const struct place *place)
{
    const char *word = (const char *)process_of(place) + place->column->argument;
    return *word ? word : NULL;
}

static double qps(const struct place *place)
{
    return process_of(place)->qps;
}

static struct column word_column(const struct ui *ui, const char *heading, size_t offset, int rank)
{
    int longest = 0;
    VECTOR_EACH (entry, &ui->list)
        longest = int_max(longest, canvas_measure(&ui->canvas, (const char *)entry->item + offset));
    struct column column = column_new(heading, int_min(longest, 9), longest + 1, rank);
    column.argument = offset;
    column.word = member_word;
    return column;
}

static void add_columns(const struct ui *ui, struct column_set *columns)
{
    struct column pid = column_new("PID", 7, 7, 0), count = column_new("QPs", 5, 5, 0);
    pid.align = count.align = ALIGN_RIGHT;
    pid.describe = describe_pid;
    count.value = qps;
    count.describe = column_describe_count;
    VECTOR_PUSH(columns, pid);
    VECTOR_PUSH(columns, word_column(ui, "USER", offsetof(struct process, user), 1));
    VECTOR_PUSH(columns, word_column(ui, "COMMAND", offsetof(struct process, command), 0));
    VECTOR_PUSH(columns, word_column(ui, "PORT", offsetof(struct process, port), 0));
    VECTOR_PUSH(columns, count);
    VECTOR_PUSH(columns, word_column(ui, "JOB", offsetof(struct process, job), 2));
}

static void draw_detail(struct ui *ui, struct rect area, const struct entry *entry)
{
    struct rect line = rect_take_top(&area, 1);
    canvas_add(&ui->canvas, &line, INK_DIM, " The whole port's traffic, from all who use it:");
    detail_draw_traffic(ui, area, entry);
}

static const char *explain_emptiness(const struct ui *ui)
{
    return has_fresh_list(ui) ? "No process holds a QP on these ports."
                              : "No list of processes yet. It comes with the next sample; if it "
                                "can't be read, screen 6 says why.";
}

const struct view view_processes = {
    .title = "Processes",
    .groups = GROUP_BIT(GROUP_PROCESSES),
    .add_entries = add_entries,
    .add_columns = add_columns,
    .explain_emptiness = explain_emptiness,
    .draw_detail = draw_detail,
    .detail_least = DETAIL_GRAPH_LEAST_LINES + 1,
    .detail_most = 2 * DETAIL_GRAPH_MOST_LINES,
    .open = ui_open_counters,
};
