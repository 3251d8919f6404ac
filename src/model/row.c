// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/row.h"

#include "base/clock.h"
#include "model/cell.h"

#include <string.h>

struct row *row_new(const struct subject *subject, size_t index)
{
    struct row *row = memory_new(1, sizeof(*row));
    row->subject = subject_hold(subject);
    row->index = index;
    return row;
}

void row_free(struct row *row)
{
    for (size_t i = 0; i < row->present.count; i++) {
        free(row->cells[row->present.ids[i]]->far);
        free(row->cells[row->present.ids[i]]);
    }
    VECTOR_EACH (counter, &row->driver_counters)
        free(counter->name);
    VECTOR_FREE(&row->driver_counters);
    subject_release(row->subject);
    free(row->problem);
    free(row->holders);
    free(row);
}

enum value_status row_status(const struct row *row, enum metric_id metric)
{
    if (metrics[metric].kind == KIND_TEXT)
        return row_text(row, metric) ? VALUE_KNOWN : VALUE_PENDING;
    return row->cells[metric] ? row->cells[metric]->status : VALUE_PENDING;
}

const char *row_text(const struct row *row, enum metric_id metric)
{
    if (metric == METRIC_STATE)
        return row->link.state == LINK_UNKNOWN ? NULL : link_state_names[row->link.state];
    if (metric == METRIC_GPU_PORT)
        return row->subject->facts[FACT_NEAREST_PORT];
    return metric == METRIC_HOLDERS ? row->holders : NULL;
}

static bool add_count(const struct last_count *last, double *total)
{
    *total += (double)last->count.raw * last->count.shape.scale;
    return last->known && !count_is_stuck(&last->count);
}

bool row_counter(const struct row *row, enum metric_id metric, double *total)
{
    const struct cell *cell = row->cells[metric];
    *total = 0;
    return cell && add_count(&cell->near, total) && (!cell->far || add_count(cell->far, total));
}

bool row_is_unused(const struct row *row)
{
    return !row->has_been_up && !row->subject->named && row->link.state != LINK_UNKNOWN &&
           row->link.state != LINK_SILENT;
}

bool row_is_retired(const struct row *row)
{
    const struct subject *subject = row->subject;
    const bool stands_for_host = subject->facts[FACT_HOST] && !subject->facts[FACT_DEVICE];
    return row->link.state == LINK_UNKNOWN && row->has_had_state &&
           (subject->kind == SUBJECT_LINK || stands_for_host);
}

bool metric_suits(enum metric_id metric, enum subject_kind kind)
{
    return (metrics[metric].group == GROUP_GPU) == (kind == SUBJECT_GPU);
}

static struct cell *cell_of(struct row *row, enum metric_id metric)
{
    if (!row->cells[metric]) {
        row->cells[metric] = memory_new(1, sizeof(struct cell));
        row->present.ids[row->present.count++] = metric;
    }
    return row->cells[metric];
}

/* An unknown step at either end leaves the link's own unknown. */
static void add_far_end(struct cell *cell, struct step *step, const struct reading *reading,
                        const struct datum *datum)
{
    if (!cell->far)
        cell->far = memory_new(1, sizeof(*cell->far));
    const struct step far = cell_advance(cell->far, reading, datum);
    if (!status_has_amount(step->status))
        return;
    if (!status_has_amount(far.status)) {
        *step = far;
        return;
    }
    step->status = step->status == VALUE_KNOWN ? far.status : step->status;
    step->amount += far.amount;
}

static bool shows_traffic_reset(const struct row *row, const struct reading *reading,
                                const struct datum *data)
{
    for (uint32_t i = 0; i < reading->count; i++) {
        const struct cell *cell =
            data[i].metric < TRAFFIC_COUNTERS ? row->cells[data[i].metric] : NULL;
        if (cell && data[i].shape.sticks && data[i].raw < cell->near.count.raw) {
            struct last_count copy = cell->near;
            if (cell_advance(&copy, reading, &data[i]).status == VALUE_RESET)
                return true;
        }
    }
    return false;
}

/* Tools clear all counters at once. One that is small enough may have grown back past its old
 * value. */
static bool may_hide_reset(const struct row *row, const struct datum *datum,
                           const struct step *step)
{
    enum {
        SMALLEST_PACKET_BYTES = 24
    };
    const double most_bytes = (double)row->link.bits_per_s / 8 * step->seconds;
    const double total = (double)datum->raw * datum->shape.scale;
    if (datum->metric >= TRAFFIC_COUNTERS || step->status != VALUE_KNOWN || total <= step->amount)
        return false;
    return !row->link.bits_per_s ||
           total * (metrics[datum->metric].unit == UNIT_BYTES ? 1 : SMALLEST_PACKET_BYTES) <=
               most_bytes;
}

static void apply_data(struct row *row, const struct reading *reading, const struct datum *data,
                       double seconds)
{
    const bool traffic_reset = shows_traffic_reset(row, reading, data);
    for (uint32_t i = 0; i < reading->count; i++) {
        const struct datum *datum = &data[i];
        const enum metric_kind kind = metrics[datum->metric].kind;
        struct cell *cell = cell_of(row, datum->metric);
        if (kind != KIND_COUNTER && datum->status == VALUE_KNOWN) {
            cell_add_level(cell, row->period, kind, datum->level, seconds);
            continue;
        }
        struct step step = cell_advance(&cell->near, reading, datum);
        if (i + 1 < reading->count && data[i + 1].is_far)
            add_far_end(cell, &step, reading, &data[++i]);
        if (traffic_reset && may_hide_reset(row, datum, &step))
            step.status = VALUE_RESET;
        cell_add_step(cell, row->period, &step);
    }
}

/* Where the rate changed between two readings the faster one counts, so that no spike is made up.
 */
static void apply_link(struct row *row, const struct link *link, int64_t wall_ns, double seconds)
{
    const uint64_t bits_per_s =
        link->bits_per_s > row->link.bits_per_s ? link->bits_per_s : row->link.bits_per_s;
    if (bits_per_s) {
        row->capacity_bits += (double)bits_per_s * seconds;
        row->capacity_seconds += seconds;
    }
    if (link->state != row->link.state && row->link.state != LINK_UNKNOWN)
        row->link_wall_ns = wall_ns;
    row->link_drops += row->link.state == LINK_UP && link_is_short_of_up(link);
    row->has_had_state |= link->state != LINK_UNKNOWN;
    row->has_been_up |= link->state == LINK_UP;
    row->link = *link;
}

static double seconds_covered(const struct row *row, const struct reading *reading,
                              const struct datum *data, int64_t read_ns)
{
    for (uint32_t i = 0; i < reading->count && i < TRAFFIC_COUNTERS; i++)
        if (data[i].is_rate)
            return clock_seconds(reading->after_ns - reading->before_ns);
    return row->read_ns && read_ns > row->read_ns ? clock_seconds(read_ns - row->read_ns) : 0;
}

void row_apply(struct row *row, const struct sample *sample, const struct reading *reading,
               uint64_t period)
{
    const struct datum *data = reading->count ? &sample->data.items[reading->first] : NULL;
    const int64_t read_ns = reading->before_ns / 2 + reading->after_ns / 2;
    const double seconds = seconds_covered(row, reading, data, read_ns);
    if (row->period != period) {
        row->period = period;
        row->seconds = row->capacity_bits = row->capacity_seconds = 0;
        if (row->problem)
            free(row->problem);
        row->problem = NULL;
    }
    if (reading->problem && !row->problem)
        row->problem = memory_copy_text(reading->problem);
    if (reading->subject != row->subject) {
        subject_release(row->subject);
        row->subject = subject_hold(reading->subject);
    }
    row->seconds += seconds;
    row->read_ns = read_ns;
    apply_link(row, &reading->link, sample->wall_ns, seconds);
    apply_data(row, reading, data, seconds);
}

void row_apply_driver_counter(struct row *row, const struct reading *reading,
                              const struct driver_datum *datum)
{
    const struct datum value = {.raw = datum->raw, .shape = {.bits = 32, .scale = 1}};
    size_t i = 0;
    while (i < row->driver_counters.count &&
           strcmp(row->driver_counters.items[i].name, datum->name) != 0)
        i++;
    if (i == row->driver_counters.count)
        VECTOR_PUSH(&row->driver_counters,
                    (struct driver_counter){.name = memory_copy_text(datum->name)});
    struct cell *cell = &row->driver_counters.items[i].cell;
    const struct step step = cell_advance(&cell->near, reading, &value);
    cell_add_step(cell, row->period, &step);
}

void row_set_level(struct row *row, enum metric_id metric, double level)
{
    cell_add_level(cell_of(row, metric), row->period, metrics[metric].kind, level, row->seconds);
}

void row_set_unknown(struct row *row, enum metric_id metric, enum value_status status)
{
    cell_add_step(cell_of(row, metric), row->period, &(struct step){.status = status});
}

static void derive_ifutil(struct row *row)
{
    const struct cell *rx = row->cells[METRIC_RX_BYTES], *tx = row->cells[METRIC_TX_BYTES];
    if (!rx || !tx || rx->period != row->period)
        return;
    struct cell *cell = cell_of(row, METRIC_IFUTIL);
    if (cell->period == row->period)
        return; /* a log gave it */
    const double bytes_per_s = rx->value > tx->value ? rx->value : tx->value;
    const bool is_down = link_is_short_of_up(&row->link);
    if (rx->status != VALUE_KNOWN || tx->status != VALUE_KNOWN)
        row_set_unknown(row, METRIC_IFUTIL, rx->status != VALUE_KNOWN ? rx->status : tx->status);
    else if (row->capacity_bits > 0)
        cell_add_level(cell, row->period, KIND_GAUGE,
                       bytes_per_s * 800 * row->capacity_seconds / row->capacity_bits, rx->seconds);
    else if (is_down && bytes_per_s == 0)
        cell_add_level(cell, row->period, KIND_GAUGE, 0, rx->seconds);
    else
        row_set_unknown(row, METRIC_IFUTIL, VALUE_NO_LINK_RATE);
}

void row_close_period(struct row *row, int64_t wall_ns)
{
    derive_ifutil(row);
    if (row->link.bits_per_s)
        row_set_level(row, METRIC_LINK_RATE, (double)row->link.bits_per_s);
    else if (row->cells[METRIC_LINK_RATE])
        row_set_unknown(row, METRIC_LINK_RATE, VALUE_PENDING);
    for (size_t i = 0; i < row->present.count; i++) {
        struct cell *cell = row->cells[row->present.ids[i]];
        if (cell->period != row->period)
            continue;
        cell_close_period(cell, wall_ns);
        if (cell->amount > 0 && metrics[row->present.ids[i]].group == GROUP_ERRORS)
            row->errors_wall_ns = wall_ns;
    }
    VECTOR_EACH (counter, &row->driver_counters)
        if (counter->cell.period == row->period)
            cell_close_period(&counter->cell, wall_ns);
}

static void for_each_cell(struct row *row, void (*change)(struct cell *))
{
    for (size_t i = 0; i < row->present.count; i++)
        change(row->cells[row->present.ids[i]]);
    VECTOR_EACH (counter, &row->driver_counters)
        change(&counter->cell);
}

void row_forget_counts(struct row *row)
{
    for_each_cell(row, cell_forget_counts);
    row->read_ns = 0;
    row->link = (struct link){0};
}

void row_zero(struct row *row)
{
    for_each_cell(row, cell_zero);
    row->link_drops = 0;
    row->link_wall_ns = row->errors_wall_ns = 0;
}
