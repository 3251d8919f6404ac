// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/pacer.h"

#include "base/clock.h"

/* Samples that were held up may run this far past the end, so that their number stays exact. */
#define OVERTIME_NS (NS_PER_S / 2)

/* A rest of under a tenth of the interval gets no sample of its own. */
static uint64_t samples_within(int64_t duration_ns, int64_t interval_ns)
{
    const int64_t count = (duration_ns + interval_ns - interval_ns / 10) / interval_ns;
    return count > 1 ? (uint64_t)count : 1;
}

/* Missed grid points are skipped: made up for at once, they would give rates over no time. */
static void plan(struct pacer *pacer, int64_t taken_ns)
{
    const int64_t earliest_ns = taken_ns + pacer->interval_ns / 2;
    pacer->grid_ns += pacer->interval_ns;
    if (pacer->grid_ns < earliest_ns)
        pacer->grid_ns +=
            ((earliest_ns - pacer->grid_ns) / pacer->interval_ns + 1) * pacer->interval_ns;
    const bool on_time =
        pacer->grid_ns - pacer->interval_ns < pacer->end_ns && taken_ns < pacer->end_ns;
    pacer->due_ns = pacer->by_time == 1 && on_time && pacer->end_ns < pacer->grid_ns
                        ? pacer->end_ns
                        : pacer->grid_ns;
}

void pacer_start(struct pacer *pacer, const struct schedule *schedule, int64_t now_ns)
{
    *pacer = (struct pacer){.end_ns = schedule->duration_ns ? now_ns + schedule->duration_ns : 0,
                            .by_count = schedule->count};
    pacer_set_interval(pacer, schedule->interval_ns, now_ns);
}

void pacer_set_interval(struct pacer *pacer, int64_t interval_ns, int64_t last_ns)
{
    pacer->interval_ns = interval_ns;
    pacer->grid_ns = last_ns;
    pacer->by_time = pacer->end_ns ? samples_within(pacer->end_ns - last_ns, interval_ns) : 0;
    plan(pacer, last_ns);
}

void pacer_advance(struct pacer *pacer, int64_t taken_ns)
{
    const bool counted = pacer->by_count && !--pacer->by_count;
    const bool timed = pacer->by_time && !--pacer->by_time;
    plan(pacer, taken_ns);
    pacer->done =
        counted || timed ||
        (pacer->end_ns && taken_ns >= pacer->end_ns && pacer->due_ns > pacer->end_ns + OVERTIME_NS);
}

void pacer_wind_up(struct pacer *pacer, int64_t now_ns)
{
    pacer->due_ns = now_ns;
    pacer->by_count = 1;
}
