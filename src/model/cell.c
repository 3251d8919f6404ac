// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/cell.h"

#include "base/clock.h"

struct step cell_advance(struct last_count *last, const struct reading *reading,
                         const struct datum *datum)
{
    if (datum->status != VALUE_KNOWN) {
        *last = (struct last_count){0};
        return (struct step){.status = datum->status};
    }
    if (datum->is_rate) {
        const double seconds = clock_seconds(reading->after_ns - reading->before_ns);
        return (struct step){
            .status = VALUE_KNOWN, .amount = datum->level * seconds, .seconds = seconds};
    }
    /* ibtop counts flaps itself, and a flap is just when a port's source changes. */
    const uint32_t epoch = datum->metric == METRIC_LINK_FLAPS ? 0 : reading->epoch;
    const struct last_count earlier = *last;
    last->count =
        (struct count){datum->raw, reading->before_ns, reading->after_ns, epoch, datum->shape};
    last->known = last->comparable = true;
    if (earlier.comparable)
        return rate_step(&earlier.count, &last->count);
    return (struct step){.status = count_is_stuck(&last->count) ? VALUE_STUCK : VALUE_PENDING};
}

static void enter_period(struct cell *cell, uint64_t period)
{
    if (cell->period == period)
        return;
    cell->period = period;
    cell->status = VALUE_PENDING;
    cell->value = cell->amount = cell->seconds = 0;
    cell->doubt_s = 0;
    cell->is_joined = false;
}

/* Where two steps join, the doubt about that moment cancels out. */
static void add_doubt(struct cell *cell, const struct step *step)
{
    cell->doubt_s +=
        (cell->is_joined ? -cell->end_doubt_s : step->start_doubt_s) + step->end_doubt_s;
    cell->end_doubt_s = step->end_doubt_s;
}

/* Steps from a file may add up to any time. */
static int64_t nanoseconds(double seconds)
{
    return seconds < 1e9 ? (int64_t)(seconds * 1e9) : INT64_MAX;
}

static bool is_timed(const struct cell *cell)
{
    return cell->doubt_s <= 0 || cell->amount == 0 ||
           rate_bears_doubt(nanoseconds(cell->doubt_s), nanoseconds(cell->seconds));
}

void cell_add_step(struct cell *cell, uint64_t period, const struct step *step)
{
    const bool has_amount = status_has_amount(step->status);
    enter_period(cell, period);
    if (has_amount) {
        add_doubt(cell, step);
        cell->amount += step->amount;
        cell->seconds += step->seconds;
    }
    cell->is_joined = has_amount;
    if (has_amount && cell->seconds > 0) {
        cell->value = cell->amount / cell->seconds;
        cell->status = is_timed(cell) ? VALUE_KNOWN : VALUE_UNTIMED;
    } else if (cell->status != VALUE_KNOWN && step->status != VALUE_PENDING) {
        cell->status = has_amount ? VALUE_PENDING : step->status;
    }
}

void cell_add_level(struct cell *cell, uint64_t period, enum metric_kind kind, double level,
                    double seconds)
{
    enter_period(cell, period);
    const bool first = cell->status != VALUE_KNOWN;
    cell->status = VALUE_KNOWN;
    cell->amount += level * seconds;
    cell->seconds += seconds;
    if (first || (kind == KIND_PEAK && level > cell->value))
        cell->value = level;
    else if (kind != KIND_PEAK)
        cell->value = cell->seconds > 0 ? cell->amount / cell->seconds : level;
}

void cell_close_period(struct cell *cell, int64_t wall_ns)
{
    const double kept = CELL_RECENT_S / (CELL_RECENT_S + cell->seconds);
    cell->recent_amount = cell->recent_amount * kept + cell->amount;
    cell->recent_seconds = cell->recent_seconds * kept + cell->seconds;
    if (cell->amount > 0)
        cell->grew_wall_ns = wall_ns;
    else if (cell->recent_amount < 1e-9)
        cell->recent_amount = 0; /* or it fades into subnormal numbers, which are slow */
    cell->total += cell->amount;
    cell->total_seconds += cell->seconds;
    if (cell->status == VALUE_KNOWN && (!cell->peak_wall_ns || cell->value > cell->peak)) {
        cell->peak = cell->value;
        cell->peak_wall_ns = wall_ns;
    }
}

bool cell_mean(const struct cell *cell, double *mean)
{
    if (!cell || cell->total_seconds <= 0)
        return false;
    *mean = cell->total / cell->total_seconds;
    return true;
}

bool cell_recent(const struct cell *cell, double *mean)
{
    if (!cell || cell->recent_seconds < 0.5)
        return false;
    *mean = cell->recent_amount / cell->recent_seconds;
    return true;
}

void cell_forget_counts(struct cell *cell)
{
    cell->recent_amount = cell->recent_seconds = 0;
    cell->near.comparable = false;
    if (cell->far)
        cell->far->comparable = false;
}

void cell_zero(struct cell *cell)
{
    cell->total = cell->total_seconds = cell->peak = 0;
    cell->recent_amount = cell->recent_seconds = 0;
    cell->peak_wall_ns = cell->grew_wall_ns = 0;
}
