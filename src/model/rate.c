// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/rate.h"

#include "base/clock.h"

#include <stdlib.h>

const char *const value_status_names[] = {"known",      "pending", "missing",     "denied",
                                          "unreadable", "gone",    "stuck",       "reset",
                                          "restarted",  "untimed", "no_link_rate"};

static uint64_t top_of(uint8_t bits)
{
    return bits >= 64 ? UINT64_MAX : (UINT64_C(1) << bits) - 1;
}

bool count_is_stuck(const struct count *count)
{
    return count->shape.sticks &&
           (count->raw == top_of(count->shape.bits) || count->raw == UINT64_MAX);
}

/* A counter that went down has wrapped only if it went from near a top to near zero. */
static bool find_wrap(const struct count *earlier, const struct count *later, uint64_t *growth)
{
    const uint64_t top = later->shape.sticks || earlier->raw > top_of(later->shape.bits)
                             ? UINT64_MAX
                             : top_of(later->shape.bits);
    const uint64_t reach = top == UINT64_MAX ? UINT64_C(1) << 52 : top / 8;
    *growth = (later->raw - earlier->raw) & top;
    return *growth <= reach;
}

int64_t rate_tolerance_ns(int64_t span_ns)
{
    return span_ns / 8 < 5 * NS_PER_MS ? span_ns / 8 : 5 * NS_PER_MS;
}

bool rate_bears_doubt(int64_t doubt_ns, int64_t span_ns)
{
    return doubt_ns <= span_ns / 50 || doubt_ns <= rate_tolerance_ns(span_ns);
}

/*
 * A device that always takes as long reads its counter at the same point of each query, and the
 * midpoints are then the right distance apart. One that has just turned slow, or fast, may not.
 */
static bool has_changed_pace(int64_t earlier_ns, int64_t later_ns, int64_t span_ns)
{
    return !rate_bears_doubt(llabs(later_ns - earlier_ns) / 2, span_ns);
}

/*
 * But a busy host can hold up two queries equally long, one before the count and one after it. The
 * time that a driver's counter may have lain in the kernel's cache is no such delay.
 */
static bool may_be_held_up(int64_t query_ns, struct counter_shape shape, int64_t span_ns)
{
    const int64_t longest_hold_ns = 50 * NS_PER_MS, cache_ns = shape.sticks ? 0 : 10 * NS_PER_MS;
    return (query_ns < longest_hold_ns ? query_ns : longest_hold_ns) - cache_ns > span_ns / 3;
}

static bool is_untimed(const struct count *earlier, const struct count *later, int64_t span_ns)
{
    const int64_t earlier_ns = earlier->after_ns - earlier->before_ns;
    const int64_t later_ns = later->after_ns - later->before_ns;
    return has_changed_pace(earlier_ns, later_ns, span_ns) ||
           may_be_held_up(earlier_ns / 2 + later_ns / 2, later->shape, span_ns);
}

static float doubt_of(const struct count *count)
{
    return (float)clock_seconds(count->after_ns - count->before_ns) / 2;
}

struct step rate_step(const struct count *earlier, const struct count *later)
{
    const int64_t span_ns =
        (later->before_ns - earlier->before_ns) / 2 + (later->after_ns - earlier->after_ns) / 2;
    uint64_t growth = later->raw - earlier->raw;
    if (count_is_stuck(later))
        return (struct step){.status = VALUE_STUCK};
    if (earlier->epoch != later->epoch || span_ns <= 0)
        return (struct step){.status = VALUE_RESTARTED};
    if (later->raw < earlier->raw &&
        (count_is_stuck(earlier) || !find_wrap(earlier, later, &growth)))
        return (struct step){.status = VALUE_RESET};
    const bool is_vague = is_untimed(earlier, later, span_ns);
    return (struct step){
        .status = growth && is_vague ? VALUE_UNTIMED : VALUE_KNOWN,
        .amount = (double)growth * later->shape.scale,
        .seconds = clock_seconds(span_ns),
        .start_doubt_s = is_vague ? doubt_of(earlier) : 0,
        .end_doubt_s = is_vague ? doubt_of(later) : 0,
    };
}
