// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/finding_tracker.h"

#include "base/clock.h"

#include <string.h>

static int compare_identities(const void *left, const void *right)
{
    const struct finding *a = left, *b = right;
    if (a->row->index != b->row->index)
        return a->row->index < b->row->index ? -1 : 1;
    return strcmp(a->rule, b->rule);
}

/* A replay can jump back, and then nothing lingers. */
static bool lingers(const struct finding *finding, int64_t wall_ns)
{
    const int64_t absent_ns = wall_ns - finding->seen_wall_ns;
    return finding->severity < SEVERITY_FAULT && absent_ns >= 0 &&
           absent_ns < FINDING_LINGER_S * NS_PER_S;
}

/* Both lists are in the order of identities. What lingers is added to `now`. */
static void merge(struct finding_tracker *tracker, const struct findings *before,
                  struct findings *now, int64_t wall_ns)
{
    const size_t count = now->count;
    for (size_t old = 0, new = 0; old < before->count || new < count;) {
        const int order = old == before->count ? 1
                          : new == count
                              ? -1
                              : compare_identities(&before->items[old], &now->items[new]);
        if (order < 0) {
            struct findings *list = lingers(&before->items[old], wall_ns) ? now : &tracker->ended;
            VECTOR_PUSH(list, before->items[old]);
        } else {
            now->items[new].seen_wall_ns = wall_ns;
            now->items[new].since_wall_ns = order ? wall_ns : before->items[old].since_wall_ns;
        }
        if (order > 0)
            VECTOR_PUSH(&tracker->started, now->items[new]);
        old += order <= 0;
        new += order >= 0;
    }
}

void finding_tracker_update(struct finding_tracker *tracker, const struct monitor *monitor)
{
    struct findings before = tracker->current, now = tracker->scratch;
    tracker->started.count = tracker->ended.count = 0;
    findings_collect(monitor, &now);
    VECTOR_SORT(&before, compare_identities);
    VECTOR_SORT(&now, compare_identities);
    merge(tracker, &before, &now, monitor->wall_ns);
    tracker->current = now;
    tracker->scratch = before;
    findings_sort(&tracker->current);
    findings_sort(&tracker->started);
    findings_sort(&tracker->ended);
}

void finding_tracker_free(struct finding_tracker *tracker)
{
    VECTOR_FREE(&tracker->current);
    VECTOR_FREE(&tracker->started);
    VECTOR_FREE(&tracker->ended);
    VECTOR_FREE(&tracker->scratch);
}
