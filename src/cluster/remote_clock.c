// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/remote_clock.h"

#include "base/clock.h"

enum {
    DRIFT_SHARE = 5000, /* two free-running clocks part by less than 200 parts in a million */
    LINES_TO_TRUST = 3
};

#define TOLERATED_NS (2 * NS_PER_S)
/*
 * A launcher that is still connecting holds lines back, and then passes several on at once. Short
 * of the longest such delay, a clock counts as behind only when the least delay has stopped
 * shrinking.
 */
#define LONGEST_DELAY_NS (600 * NS_PER_S)
#define STEADY_NS (10 * NS_PER_S)
#define SHRINK_NS (NS_PER_S / 4)

bool remote_clock_update(struct remote_clock *clock, struct relay_time theirs,
                         struct relay_time ours)
{
    const int64_t seen_ns = theirs.now_ns - ours.now_ns;
    const int64_t held_ns = clock->ahead_ns - (ours.now_ns - clock->heard_ns) / DRIFT_SHARE;
    if (!clock->lines || seen_ns > held_ns + SHRINK_NS)
        clock->steady_since_ns = ours.now_ns;
    clock->ahead_ns = clock->lines++ && held_ns > seen_ns ? held_ns : seen_ns;
    clock->heard_ns = ours.now_ns;
    const int64_t skew_ns = theirs.wall_ns - ours.wall_ns + (clock->ahead_ns - seen_ns);
    const bool is_steady =
        clock->lines >= LINES_TO_TRUST && ours.now_ns - clock->steady_since_ns >= STEADY_NS;
    const int64_t behind_ns = is_steady ? TOLERATED_NS : LONGEST_DELAY_NS;
    const int64_t before_ns = clock->skew_ns;
    if (llabs(skew_ns) < TOLERATED_NS / 2)
        clock->skew_ns = 0;
    else if ((skew_ns > TOLERATED_NS || skew_ns < -behind_ns) &&
             llabs(skew_ns - clock->skew_ns) > NS_PER_S)
        clock->skew_ns =
            (llabs(skew_ns) + NS_PER_S / 2) / NS_PER_S * (skew_ns < 0 ? -1 : 1) * NS_PER_S;
    return clock->skew_ns != before_ns;
}
