// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/snapshot.h"

#include <string.h>

static void *copy_block(const void *block, size_t size)
{
    return block ? memcpy(memory_resize(NULL, 1, size), block, size) : NULL;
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
    VECTOR_EACH (row, &monitor->rows) {
        VECTOR_PUSH(&copy->rows, copy_row(*row));
        map_put(&copy->by_name, (*row)->subject->name, copy->rows.items[copy->rows.count - 1]);
    }
    VECTOR_EACH (process, &monitor->processes)
        VECTOR_PUSH(&copy->processes, *process);
    trend_copy(&snapshot->trend, trend);
    return snapshot;
}

void snapshot_free(struct snapshot *snapshot)
{
    if (!snapshot)
        return;
    monitor_free(&snapshot->monitor);
    trend_free(&snapshot->trend);
    free(snapshot);
}
