// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/remote_clock.h"

#include "base/clock.h"

enum {
    DRIFT_SHARE = 5000, /* two free-running clocks part by less than 200 parts in a million */
    LINES_TO_TRUST = 3
};

#define TOLERATED_NS (2 * NS_PER_S)
/* While a launcher is still connecting, the first lines can be this late. */
#define FIRST_DELAY_NS (30 * NS_PER_S)

bool remote_clock_update(struct remote_clock *clock, struct relay_time theirs,
                         struct relay_time ours)
{
    const int64_t seen_ns = theirs.now_ns - ours.now_ns;
    const int64_t held_ns = clock->ahead_ns - (ours.now_ns - clock->heard_ns) / DRIFT_SHARE;
    clock->ahead_ns = clock->lines++ && held_ns > seen_ns ? held_ns : seen_ns;
    clock->heard_ns = ours.now_ns;
    const int64_t skew_ns = theirs.wall_ns - ours.wall_ns + (clock->ahead_ns - seen_ns);
    const int64_t behind_ns = clock->lines < LINES_TO_TRUST ? FIRST_DELAY_NS : TOLERATED_NS;
    const int64_t before_ns = clock->skew_ns;
    if (llabs(skew_ns) < TOLERATED_NS / 2)
        clock->skew_ns = 0;
    else if ((skew_ns > TOLERATED_NS || skew_ns < -behind_ns) &&
             llabs(skew_ns - clock->skew_ns) > NS_PER_S)
        clock->skew_ns =
            (llabs(skew_ns) + NS_PER_S / 2) / NS_PER_S * (skew_ns < 0 ? -1 : 1) * NS_PER_S;
    return clock->skew_ns != before_ns;
}
