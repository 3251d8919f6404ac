// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows findings from one period to the next: which have started, which go on, which have ended.
 */
#ifndef IBTOP_MODEL_FINDING_TRACKER_H
#define IBTOP_MODEL_FINDING_TRACKER_H

#include "model/finding.h"

/* A finding that is less than a fault ends only when it has been absent for this long. */
enum {
    FINDING_LINGER_S = 3
};

/* A zeroed tracker is empty. Each list is worst first, and lasts until the next update. */
struct finding_tracker {
    struct findings current; /* with the latest text of each */
    struct findings started, ended;
    struct findings scratch;
};

/* Once for each period. */
void finding_tracker_update(struct finding_tracker *tracker, const struct monitor *monitor);
void finding_tracker_free(struct finding_tracker *tracker);

#endif
