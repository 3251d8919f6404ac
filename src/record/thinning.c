// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/thinning.h"

#include "base/clock.h"

/* Long enough for a cell's recent sums to fade to nothing. */
#define STILL_NS (300 * NS_PER_S)

struct still_counter {
    uint64_t raw;
    int64_t before_ns, after_ns;
    int64_t still_from_ns; /* it is left out after this time, unless it moves */
    uint32_t epoch;
    uint8_t status;
    struct counter_shape shape;
    bool is_left_out;
};

struct still_row {
    const struct subject *subject;
    struct reading last;
    struct still_counter counters[METRIC_COUNT];
};

static struct still_row *find_row(struct thinning *thinning, const struct subject *subject,
                                  size_t place)
{
    while (thinning->by_place.count <= place)
        VECTOR_PUSH(&thinning->by_place, NULL);
    struct still_row *row = thinning->by_place.items[place];
    if (row && row->subject == subject)
        return row;
    if (!(row = map_get(&thinning->by_name, subject->name))) {
        row = memory_new(1, sizeof(*row));
        map_put(&thinning->by_name, subject->name, row);
    }
    subject_release(row->subject);
    row->subject = subject_hold(subject);
    return thinning->by_place.items[place] = row;
}

static void add_reading(struct sample *sample, const struct still_row *row, int64_t before_ns,
                        int64_t after_ns, uint32_t epoch)
{
    struct reading *reading = sample_add_reading(sample, row->subject);
    reading->link = row->last.link;
    reading->before_ns = before_ns;
    reading->after_ns = after_ns;
    reading->epoch = epoch;
}

/* A reading at time 0 makes the model forget when it last had one, so none of these adds time. */
static void add_last_count(struct sample *prelude, const struct still_row *row,
                           enum metric_id metric)
{
    const struct still_counter *counter = &row->counters[metric];
    add_reading(prelude, row, 0, 0, 0);
    sample_put_unknown(prelude, metric, VALUE_PENDING);
    add_reading(prelude, row, counter->before_ns, counter->after_ns, counter->epoch);
    sample_put_counter(prelude, metric, counter->raw, counter->shape);
    add_reading(prelude, row, 0, 0, 0);
    add_reading(prelude, row, row->last.before_ns, row->last.after_ns, 0);
}

static void note_move(struct thinning *thinning, struct still_row *row, const struct datum *datum,
                      uint32_t epoch, int64_t wall_ns)
{
    const struct metric *metric = &metrics[datum->metric];
    const bool may_thin = (thinning->groups & GROUP_BIT(metric->group)) &&
                          metric->kind == KIND_COUNTER && !datum->is_rate;
    struct still_counter *counter = &row->counters[datum->metric];
    if (counter->is_left_out && counter->status == VALUE_KNOWN)
        add_last_count(&thinning->prelude, row, datum->metric);
    *counter = (struct still_counter){.raw = datum->raw,
                                      .still_from_ns = may_thin ? wall_ns + STILL_NS : INT64_MAX,
                                      .epoch = epoch,
                                      .status = datum->status,
                                      .shape = datum->shape};
}

static void thin_reading(struct thinning *thinning, struct sample *sample, size_t place)
{
    const struct reading reading = sample->readings.items[place];
    struct still_row *row = find_row(thinning, reading.subject, place);
    struct datum *data = sample->data.items;
    const int64_t wall_ns = sample->wall_ns;
    uint32_t kept = 0;
    for (uint32_t i = reading.first; i < reading.first + reading.count; i++) {
        struct still_counter *counter = &row->counters[data[i].metric];
        if (counter->still_from_ns != INT64_MAX &&
            (data[i].raw != counter->raw || data[i].status != counter->status ||
             reading.epoch != counter->epoch || !counter->still_from_ns))
            note_move(thinning, row, &data[i], reading.epoch, wall_ns);
        counter->before_ns = reading.before_ns;
        counter->after_ns = reading.after_ns;
        if (wall_ns > counter->still_from_ns)
            counter->is_left_out = true;
        else if (!counter->is_left_out)
            data[reading.first + kept++] = data[i];
    }
    sample->readings.items[place].count = kept;
    row->last = reading;
}

static void free_row(void *row)
{
    subject_release(((struct still_row *)row)->subject);
    free(row);
}

static void forget_rows(struct thinning *thinning)
{
    map_free(&thinning->by_name, free_row);
    VECTOR_FREE(&thinning->by_place);
}

const struct sample *thinning_apply(struct thinning *thinning, struct sample *sample)
{
    struct sample *prelude = &thinning->prelude;
    sample_clear(prelude);
    if (sample->baseline)
        forget_rows(thinning);
    /* A link's two ends go together, so links keep all their counters. */
    for (size_t place = 0; thinning->groups && place < sample->readings.count; place++)
        if (sample->readings.items[place].subject->kind == SUBJECT_PORT)
            thin_reading(thinning, sample, place);
    prelude->wall_ns = sample->wall_ns;
    prelude->partial = true;
    return prelude->readings.count ? prelude : NULL;
}

void thinning_free(struct thinning *thinning)
{
    forget_rows(thinning);
    sample_free(&thinning->prelude);
}
