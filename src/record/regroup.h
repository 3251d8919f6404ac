// SPDX-License-Identifier: GPL-2.0-or-later
/* Which of a replay's samples end a period, when -i makes periods longer than they were recorded.
 */
#ifndef IBTOP_RECORD_REGROUP_H
#define IBTOP_RECORD_REGROUP_H

#include "model/sample.h"

/* Zeroed, with the first two set, it is ready. */
struct regroup {
    int64_t interval_ns, recorded_ns;
    int64_t end_ns; /* of the period under way */
    bool is_open;   /* that period has taken a sample */
};

bool regroup_is_needed(const struct regroup *regroup);
/* Whether the open period must be closed before this sample, which lies outside it. */
bool regroup_excludes(const struct regroup *regroup, const struct sample *sample);
/* Sets `partial`. A gap that lies inside a period doesn't end it. */
void regroup_take(struct regroup *regroup, struct sample *sample);

#endif
