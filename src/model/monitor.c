// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/monitor.h"

#include "base/ranking.h"
#include "base/text.h"

#include <string.h>

static int compare_naturally(const void *left, const void *right)
{
    const struct subject *a = (*(struct row *const *)left)->subject,
                         *b = (*(struct row *const *)right)->subject;
    const int order = (a->kind == SUBJECT_GPU) - (b->kind == SUBJECT_GPU);
    return order ? order : text_compare(a->name, b->name);
}

/* `place` is where the reading stands in its sample, which is mostly where its row stands too. */
static struct row *find_or_add(struct monitor *monitor, const struct subject *subject, size_t place)
{
    if (place < monitor->rows.count && monitor->rows.items[place]->subject == subject)
        return monitor->rows.items[place];
    struct row *row = map_get(&monitor->by_name, subject->name);
    monitor->has_kind[subject->kind] = true;
    monitor->overflowed |= !row && monitor->rows.count == MONITOR_ROW_MAX;
    if (row || monitor->overflowed)
        return row;
    row = row_new(subject, monitor->rows.count);
    map_put(&monitor->by_name, subject->name, row);
    VECTOR_PUSH(&monitor->rows, row);
    monitor->unsorted = true;
    return row;
}

struct holders {
    struct buffer text;
    double processes, qps;
    bool incomplete;
};

static void add_holder(struct holders *holders, const struct process *process)
{
    holders->incomplete |= !process->pid && !*process->user;
    if (!process->pid)
        return;
    holders->processes++;
    holders->qps += process->qps;
    buffer_format(&holders->text, "%s%u/%s/%s/%u%s%s", holders->text.length ? "," : "",
                  process->pid, process->user, process->command, process->qps,
                  *process->job ? "/" : "", process->job);
}

static void set_holders(struct row *row, const struct holders *holders)
{
    free(row->holders);
    row->holders =
        holders->text.length ? text_make_word(memory_copy_text(holders->text.data)) : NULL;
    if (holders->incomplete) {
        row_set_unknown(row, METRIC_PROCESSES, VALUE_UNREADABLE);
        row_set_unknown(row, METRIC_QPS, VALUE_UNREADABLE);
    } else {
        row_set_level(row, METRIC_PROCESSES, holders->processes);
        row_set_level(row, METRIC_QPS, holders->qps);
    }
}

static void apply_processes(struct monitor *monitor, const struct sample *sample)
{
    struct holders *by_index = memory_new(monitor->rows.count, sizeof(*by_index));
    monitor->has_processes = true;
    monitor->processes.count = 0;
    VECTOR_EACH (process, &sample->processes) {
        const struct row *row = monitor_find(monitor, process->port);
        VECTOR_PUSH(&monitor->processes, *process);
        if (row)
            add_holder(&by_index[row->index], process);
    }
    VECTOR_EACH (entry, &monitor->rows) {
        struct row *row = *entry;
        if (row->subject->kind == SUBJECT_PORT && row->period == monitor->period &&
            row->link.state < LINK_GONE && !row_is_retired(row))
            set_holders(row, &by_index[row->index]);
        buffer_free(&by_index[row->index].text);
    }
    free(by_index);
}

static void count_work(struct monitor *monitor, size_t done)
{
    enum {
        ROWS_IN_A_STRETCH = 4096
    };
    if (done % ROWS_IN_A_STRETCH == 0 && monitor->on_long_work && !monitor->unsorted)
        monitor->on_long_work(monitor);
}

static void close_period(struct monitor *monitor)
{
    for (size_t i = 0; i < monitor->rows.count; i++) {
        if (monitor->rows.items[i]->period == monitor->period)
            row_close_period(monitor->rows.items[i], monitor->wall_ns);
        count_work(monitor, i + 1);
    }
    if (monitor->unsorted)
        VECTOR_SORT(&monitor->rows, compare_naturally);
    monitor->open = monitor->unsorted = false;
}

static void open_period(struct monitor *monitor, const struct sample *sample)
{
    if (sample->baseline)
        VECTOR_EACH (row, &monitor->rows)
            row_forget_counts(*row);
    if (sample->rewound)
        monitor_zero(monitor);
    if (sample->rewound || !monitor->start_wall_ns)
        monitor->start_wall_ns = sample->wall_ns;
    monitor->period += !monitor->open;
    monitor->open = true;
    monitor->baseline = sample->baseline;
    monitor->wall_ns = sample->wall_ns;
}

void monitor_apply(struct monitor *monitor, const struct sample *sample)
{
    open_period(monitor, sample);
    for (size_t i = 0; i < sample->readings.count; i++) {
        struct row *row = find_or_add(monitor, sample->readings.items[i].subject, i);
        if (row)
            row_apply(row, sample, &sample->readings.items[i], monitor->period);
        count_work(monitor, i + 1);
    }
    VECTOR_EACH (datum, &sample->driver_data) {
        const struct reading *reading = &sample->readings.items[datum->reading];
        struct row *row = find_or_add(monitor, reading->subject, datum->reading);
        if (row)
            row_apply_driver_counter(row, reading, datum);
    }
    if (sample->has_processes)
        apply_processes(monitor, sample);
    if (!sample->partial)
        close_period(monitor);
}

void monitor_zero(struct monitor *monitor)
{
    VECTOR_EACH (row, &monitor->rows)
        row_zero(*row);
    monitor->start_wall_ns = monitor->wall_ns;
}

void monitor_free(struct monitor *monitor)
{
    VECTOR_EACH (row, &monitor->rows)
        row_free(*row);
    VECTOR_FREE(&monitor->rows);
    VECTOR_FREE(&monitor->processes);
    map_free(&monitor->by_name, NULL);
}

const struct row *monitor_find(const struct monitor *monitor, const char *name)
{
    return map_get(&monitor->by_name, name);
}

const char *monitor_host_of(const struct monitor *monitor, const struct row *row)
{
    return row->subject->facts[FACT_HOST] ? row->subject->facts[FACT_HOST] : monitor->host;
}

bool monitor_value(const struct monitor *monitor, const struct row *row, enum metric_id metric,
                   double *value)
{
    return row->cells[metric] && row->cells[metric]->period == monitor->period &&
           row_latest(row, metric, value);
}

void rows_sort(struct rows *rows, enum metric_id metric)
{
    struct rank *ranks = memory_new(rows->count, sizeof(*ranks));
    struct row **before = memory_new(rows->count, sizeof(struct row *));
    for (size_t i = 0; i < rows->count; i++) {
        double value = -1;
        before[i] = rows->items[i];
        if (metric == METRIC_STATE)
            value = before[i]->link.state != LINK_UP;
        else
            row_latest(before[i], metric, &value);
        ranks[i] = (struct rank){-value, i};
    }
    ranks_sort(ranks, rows->count);
    for (size_t i = 0; i < rows->count; i++)
        rows->items[i] = before[ranks[i].place];
    free(before);
    free(ranks);
}
