// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/snapshot.h"

#include <string.h>

enum {
    ROWS_IN_A_STEP = 512
};

static void *copy_block(const void *block, size_t size)
{
    return memcpy(memory_resize(NULL, 1, size), block, size);
}

static char *copy_text(const char *text)
{
    return text ? memory_copy_text(text) : NULL;
}

static struct row *copy_row(const struct row *row)
{
    struct row *copy = copy_block(row, sizeof(*row));
    subject_hold(row->subject);
    copy->problem = copy_text(row->problem);
    copy->holders = copy_text(row->holders);
    for (size_t i = 0; i < row->present.count; i++) {
        struct cell **cell = &copy->cells[row->present.ids[i]];
        *cell = copy_block(*cell, sizeof(**cell));
        if ((*cell)->far)
            (*cell)->far = copy_block((*cell)->far, sizeof(*(*cell)->far));
    }
    memset(&copy->driver_counters, 0, sizeof(copy->driver_counters));
    VECTOR_EACH (counter, &row->driver_counters)
        VECTOR_PUSH(&copy->driver_counters,
                    (struct driver_counter){memory_copy_text(counter->name), counter->cell});
    return copy;
}

struct snapshot *snapshot_new(const struct monitor *monitor, const struct trend *trend)
{
    struct snapshot *snapshot = memory_new(1, sizeof(*snapshot));
    struct monitor *copy = &snapshot->monitor;
    *copy = *monitor;
    copy->rows = (struct rows){0};
    copy->processes = (struct processes){0};
    copy->by_name = (struct map){0};
    VECTOR_EACH (process, &monitor->processes)
        VECTOR_PUSH(&copy->processes, *process);
    trend_copy(&snapshot->trend, trend);
    return snapshot;
}

bool snapshot_fill(struct snapshot *snapshot, const struct monitor *monitor)
{
    struct monitor *copy = &snapshot->monitor;
    for (size_t i = 0; i < ROWS_IN_A_STEP && copy->rows.count < monitor->rows.count; i++) {
        struct row *row = copy_row(monitor->rows.items[copy->rows.count]);
        VECTOR_PUSH(&copy->rows, row);
        map_put(&copy->by_name, row->subject->name, row);
    }
    return copy->rows.count == monitor->rows.count;
}

bool snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return true;
    struct rows *rows = &snapshot->monitor.rows;
    for (size_t i = 0; i < ROWS_IN_A_STEP && rows->count; i++)
        row_free(rows->items[--rows->count]);
    if (rows->count)
        return false;
    monitor_free(&snapshot->monitor);
    trend_free(&snapshot->trend);
    free(snapshot);
    return true;
}
