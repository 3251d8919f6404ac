// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/resurvey.h"

#include "base/clock.h"

#define LEAST_REST_NS NS_PER_S
#define LONGEST_BACKOFF_NS (600 * NS_PER_S)
#define FOLLOW_UP_NS (300 * NS_PER_S)

enum {
    REST_FACTOR = 5 /* so surveys take at most a fifth of the time */
};

static int64_t longer(int64_t left_ns, int64_t right_ns)
{
    return left_ns > right_ns ? left_ns : right_ns;
}

void resurvey_started(struct resurvey *resurvey, size_t riddles, int64_t now_ns)
{
    resurvey->started_ns = now_ns;
    resurvey->riddles = riddles;
    resurvey->rest_ns = longer(resurvey->rest_ns, LEAST_REST_NS);
    resurvey->backoff_ns = longer(2 * resurvey->backoff_ns, 2 * LEAST_REST_NS);
    if (resurvey->backoff_ns > LONGEST_BACKOFF_NS)
        resurvey->backoff_ns = LONGEST_BACKOFF_NS;
    if (now_ns >= resurvey->follow_up_ns)
        resurvey->follow_up_ns = 0;
}

void resurvey_ended(struct resurvey *resurvey, bool helped, int64_t duration_ns,
                    bool wants_follow_up)
{
    resurvey->rest_ns = longer(REST_FACTOR * duration_ns, LEAST_REST_NS);
    resurvey->backoff_ns =
        helped ? resurvey->rest_ns : longer(resurvey->backoff_ns, resurvey->rest_ns);
    if (wants_follow_up)
        resurvey->follow_up_ns = resurvey->started_ns + FOLLOW_UP_NS;
}

bool resurvey_is_due(struct resurvey *resurvey, size_t riddles, int64_t now_ns)
{
    const int64_t since_ns = now_ns - resurvey->started_ns;
    if (riddles < resurvey->riddles)
        resurvey->riddles = riddles;
    if (since_ns < resurvey->rest_ns)
        return false;
    return riddles > resurvey->riddles || (riddles && since_ns >= resurvey->backoff_ns) ||
           (resurvey->follow_up_ns && now_ns >= resurvey->follow_up_ns);
}
