// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/regroup.h"

bool regroup_is_needed(const struct regroup *regroup)
{
    return regroup->interval_ns > regroup->recorded_ns;
}

/* Samples come a little early or late, so the one nearest to a period's end is its last. */
static bool reaches_end(const struct regroup *regroup, int64_t wall_ns)
{
    return wall_ns >= regroup->end_ns - regroup->recorded_ns / 2;
}

static bool has_stepped_back(const struct regroup *regroup, int64_t wall_ns)
{
    return wall_ns < regroup->end_ns - regroup->interval_ns - regroup->recorded_ns;
}

bool regroup_excludes(const struct regroup *regroup, const struct sample *sample)
{
    if (!regroup->is_open || !regroup_is_needed(regroup))
        return regroup->is_open && sample->baseline;
    return has_stepped_back(regroup, sample->wall_ns) ||
           reaches_end(regroup, sample->wall_ns - (sample->baseline ? 0 : regroup->recorded_ns));
}

void regroup_take(struct regroup *regroup, struct sample *sample)
{
    const int64_t interval_ns = regroup->interval_ns, wall_ns = sample->wall_ns;
    if (!regroup_is_needed(regroup)) {
        regroup->is_open = sample->partial;
        return;
    }
    if (sample->baseline && !regroup->is_open) {
        regroup->end_ns = wall_ns + interval_ns;
        return;
    }
    if (has_stepped_back(regroup, wall_ns))
        regroup->end_ns = wall_ns - regroup->recorded_ns + interval_ns;
    const int64_t late_ns = wall_ns - regroup->recorded_ns / 2 - regroup->end_ns;
    if (late_ns >= 0)
        regroup->end_ns += (late_ns / interval_ns + 1) * interval_ns;
    regroup->is_open = sample->partial = !reaches_end(regroup, wall_ns);
    if (!regroup->is_open)
        regroup->end_ns += interval_ns;
}
