// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/burst.h"

#include "base/clock.h"

#include <math.h>

static const double busy_percent = 90;

struct stretch {
    bool known;
    double seconds, least_percent, middle_percent, most_percent;
};

static struct stretch measure(const struct burst_point *from, const struct burst_point *to,
                              uint64_t bits_per_s)
{
    const struct step rx = rate_step(&from->rx, &to->rx), tx = rate_step(&from->tx, &to->tx);
    if (rx.seconds <= 0 || tx.seconds <= 0 || !bits_per_s)
        return (struct stretch){0};
    const double sending_seconds =
        (rx.amount > tx.amount ? rx.amount : tx.amount) * 8 / (double)bits_per_s;
    const double shortest = clock_seconds(to->rx.before_ns - from->rx.after_ns);
    return (struct stretch){
        .known = true,
        .seconds = rx.seconds,
        .least_percent =
            100 * sending_seconds / clock_seconds(to->rx.after_ns - from->rx.before_ns),
        .middle_percent = 100 * sending_seconds / rx.seconds,
        .most_percent = sending_seconds == 0 ? 0
                        : shortest > 0       ? 100 * sending_seconds / shortest
                                             : HUGE_VAL,
    };
}

/* A stretch grows until it is surely on one side, or until its doubt is too small to matter. */
static void count_busy_time(struct burst *burst, const struct burst_point *point,
                            uint64_t bits_per_s)
{
    const struct stretch stretch = measure(&burst->undecided, point, bits_per_s);
    const bool sure = stretch.least_percent > busy_percent || stretch.most_percent < busy_percent;
    const bool precise = stretch.least_percent > 0.95 * stretch.middle_percent;
    /* With readings back to back the most rate has no bound, but a low one is low by any account.
     */
    const bool low = stretch.middle_percent < busy_percent / 2;
    if (stretch.known && !sure && !precise && !low)
        return;
    if (stretch.known && stretch.middle_percent > busy_percent)
        burst->busy_seconds += stretch.seconds;
    burst->undecided = *point;
}

void burst_add(struct burst *burst, const struct burst_point *point, uint64_t bits_per_s)
{
    const struct stretch last =
        burst->count ? measure(&burst->points[(burst->count - 1) % BURST_POINTS], point, bits_per_s)
                     : (struct stretch){0};
    if (!last.known) {
        burst->count = 0;
        burst->undecided = *point;
    } else {
        burst->seconds += last.seconds;
        burst->steps++;
        count_busy_time(burst, point, bits_per_s);
    }
    for (size_t back = 1; back <= burst->count && back < BURST_POINTS; back *= 2) {
        const struct stretch stretch =
            back == 1
                ? last
                : measure(&burst->points[(burst->count - back) % BURST_POINTS], point, bits_per_s);
        if (stretch.least_percent > burst->peak_percent)
            burst->peak_percent = stretch.least_percent;
    }
    burst->points[burst->count++ % BURST_POINTS] = *point;
}

struct burst_result burst_take(struct burst *burst)
{
    struct burst_result result = {.known = burst->steps > 0, .peak_percent = burst->peak_percent};
    if (result.known) {
        /* A stretch that began in the last interval is counted whole in this one. */
        result.busy_percent = 100 * fmin(burst->busy_seconds / burst->seconds, 1);
        result.pace_seconds = burst->seconds / (double)burst->steps;
    }
    burst->peak_percent = burst->busy_seconds = burst->seconds = 0;
    burst->steps = 0;
    /* The next interval's peak must be its own. */
    if (burst->count) {
        burst->points[0] = burst->points[(burst->count - 1) % BURST_POINTS];
        burst->count = 1;
    }
    return result;
}
