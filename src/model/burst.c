// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/burst.h"

#include "base/clock.h"

#include <math.h>

enum {
    QUIET_PERCENT = 25,
    BUSY_PERCENT = 90,
    IMPOSSIBLE_PERCENT = 125
};

struct stretch {
    bool known;
    double seconds, sending_seconds, least_percent, middle_percent, most_percent;
};

static struct stretch measure(const struct burst_point *from, const struct burst_point *to,
                              uint64_t bits_per_s)
{
    const struct step rx = rate_step(&from->rx, &to->rx), tx = rate_step(&from->tx, &to->tx);
    if (rx.seconds <= 0 || tx.seconds <= 0 || !bits_per_s)
        return (struct stretch){0};
    const double sending_seconds = fmax(rx.amount, tx.amount) * 8 / (double)bits_per_s;
    const double shortest = clock_seconds(to->rx.before_ns - from->rx.after_ns);
    return (struct stretch){
        .known = true,
        .seconds = rx.seconds,
        .sending_seconds = sending_seconds,
        .least_percent =
            100 * sending_seconds / clock_seconds(to->rx.after_ns - from->rx.before_ns),
        .middle_percent = 100 * sending_seconds / rx.seconds,
        .most_percent = sending_seconds == 0 ? 0
                        : shortest > 0       ? 100 * sending_seconds / shortest
                                             : HUGE_VAL,
    };
}

static const struct burst_point *point_before(const struct burst *burst, size_t back)
{
    return &burst->points[(burst->count - back) % BURST_POINTS];
}

/*
 * A stretch grows until it is surely on one side, or until its doubt is too small to matter. The
 * end of a burst is too short for either, so there a stretch that looks busy is believed.
 */
static void count_busy_time(struct burst *burst, const struct burst_point *point)
{
    const struct stretch stretch = measure(&burst->undecided, point, burst->bits_per_s);
    const bool sure = stretch.least_percent > BUSY_PERCENT || stretch.most_percent < BUSY_PERCENT;
    const bool precise = stretch.least_percent > 0.95 * stretch.middle_percent;
    const bool looks_busy = stretch.middle_percent > BUSY_PERCENT;
    if (looks_busy && (sure || precise || burst->was_busy)) {
        burst->busy_seconds += stretch.seconds - burst->believed_seconds;
        burst->run.counted_seconds += stretch.seconds - burst->believed_seconds;
        burst->believed_seconds = stretch.seconds;
    }
    if (stretch.known && !sure && !precise)
        return;
    burst->was_busy = looks_busy;
    burst->undecided = *point;
    burst->believed_seconds = 0;
}

/*
 * Where reads take as long as the steps between them, a short burst is over before it is sure. But
 * its bytes tell how long it took at line rate, and that must fill all but its first and last step.
 */
static void follow_run(struct burst *burst, struct stretch step)
{
    struct burst_run *run = &burst->run;
    if (step.most_percent >= QUIET_PERCENT) {
        run->inner_seconds += run->steps > 1 ? run->last_seconds : 0;
        run->last_seconds = step.seconds;
        run->sending_seconds += step.sending_seconds;
        run->steps++;
        return;
    }
    if (run->steps > 2 && run->steps < BURST_POINTS &&
        100 * run->sending_seconds > BUSY_PERCENT * run->inner_seconds)
        burst->likely_seconds += fmax(run->sending_seconds - run->counted_seconds, 0);
    *run = (struct burst_run){0};
}

static void forget_interval(struct burst *burst)
{
    burst->peak_percent = burst->busy_seconds = burst->likely_seconds = burst->seconds = 0;
    burst->steps = 0;
}

static void find_peak(struct burst *burst, const struct burst_point *point)
{
    for (size_t back = 1; back <= burst->count && back < BURST_POINTS; back += (back + 1) / 2)
        burst->peak_percent =
            fmax(burst->peak_percent,
                 measure(point_before(burst, back), point, burst->bits_per_s).least_percent);
}

static void start_again(struct burst *burst, const struct burst_point *point)
{
    burst->count = 0;
    burst->undecided = *point;
    burst->believed_seconds = 0;
    burst->was_busy = false;
    burst->run = (struct burst_run){0};
}

/*
 * Some adapters refresh their counters only now and then. That shows as a count that stands still
 * and then jumps by more than the link can carry; from then on, only counts that moved are new.
 */
static bool shows_lumps(struct burst *burst, struct stretch last)
{
    const bool jumped = burst->stood_still && last.least_percent > IMPOSSIBLE_PERCENT;
    burst->stood_still = last.known && last.least_percent == 0;
    if (jumped) {
        burst->is_lumpy = true;
        forget_interval(burst);
    }
    return jumped;
}

void burst_add(struct burst *burst, const struct burst_point *point, uint64_t bits_per_s)
{
    const double longest_lump_s = 2;
    if (bits_per_s != burst->bits_per_s) {
        burst->bits_per_s = bits_per_s;
        burst->is_lumpy = false;
        burst->count = 0;
    }
    const struct stretch last =
        burst->count ? measure(point_before(burst, 1), point, bits_per_s) : (struct stretch){0};
    if (burst->is_lumpy && last.known && last.least_percent == 0 && last.seconds < longest_lump_s)
        return;
    const bool ends_pause = burst->is_lumpy && burst->stood_still && last.least_percent > 0;
    if (shows_lumps(burst, last) || ends_pause || !last.known) {
        start_again(burst, point);
    } else {
        burst->seconds += last.seconds;
        burst->steps++;
        count_busy_time(burst, point);
        follow_run(burst, last);
        find_peak(burst, point);
    }
    burst->points[burst->count++ % BURST_POINTS] = *point;
}

struct burst_result burst_take(struct burst *burst)
{
    struct burst_result result = {.known = burst->steps > 0, .peak_percent = burst->peak_percent};
    if (result.known) {
        const double likely_seconds =
            burst->peak_percent > BUSY_PERCENT ? burst->likely_seconds : 0;
        /* A stretch that began in the last interval may be counted whole in this one. */
        result.busy_percent =
            100 * fmin((burst->busy_seconds + likely_seconds) / burst->seconds, 1);
        result.pace_seconds = burst->seconds / (double)burst->steps;
    }
    forget_interval(burst);
    /* The next interval's peak must be its own. */
    if (burst->count) {
        burst->points[0] = *point_before(burst, 1);
        burst->count = 1;
    }
    return result;
}
