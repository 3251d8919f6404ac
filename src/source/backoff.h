// SPDX-License-Identifier: GPL-2.0-or-later
/* When to try again what has failed: after half the time that it has been failing, up to a minute.
 */
#ifndef IBTOP_SOURCE_BACKOFF_H
#define IBTOP_SOURCE_BACKOFF_H

#include "base/clock.h"

/* Zeroed, it has not failed. */
struct backoff {
    int64_t since_ns, retry_ns;
};

static inline void backoff_fail(struct backoff *backoff, int64_t now_ns, int64_t least_ns)
{
    if (!backoff->since_ns)
        backoff->since_ns = now_ns;
    const int64_t wait_ns = least_ns + (now_ns - backoff->since_ns) / 2;
    backoff->retry_ns = now_ns + (wait_ns < 60 * NS_PER_S ? wait_ns : 60 * NS_PER_S);
}

static inline bool backoff_is_due(const struct backoff *backoff, int64_t now_ns)
{
    return now_ns >= backoff->retry_ns;
}

#endif
