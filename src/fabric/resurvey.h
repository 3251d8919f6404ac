// SPDX-License-Identifier: GPL-2.0-or-later
/* When to survey again: only for a reason, seldom, and less often while it doesn't help. */
#ifndef IBTOP_FABRIC_RESURVEY_H
#define IBTOP_FABRIC_RESURVEY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Zeroed, it is ready. */
struct resurvey {
    int64_t started_ns;
    int64_t rest_ns;      /* the least time from one start to the next */
    int64_t backoff_ns;   /* the same, while the riddles are no more than they were */
    int64_t follow_up_ns; /* when to survey even without riddles, or 0 */
    size_t riddles;       /* the fewest since the last start */
};

void resurvey_started(struct resurvey *resurvey, size_t riddles, int64_t now_ns);
void resurvey_ended(struct resurvey *resurvey, bool helped, int64_t duration_ns,
                    bool wants_follow_up);
bool resurvey_is_due(struct resurvey *resurvey, size_t riddles, int64_t now_ns);

#endif
