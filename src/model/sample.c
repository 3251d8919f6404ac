// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/sample.h"

#include "base/buffer.h"
#include "base/text.h"

#include <string.h>

static struct reading *latest(struct sample *sample)
{
    return &sample->readings.items[sample->readings.count - 1];
}

struct reading *sample_add_reading(struct sample *sample, const struct subject *subject)
{
    VECTOR_PUSH(&sample->readings, (struct reading){.subject = subject_hold(subject),
                                                    .first = (uint32_t)sample->data.count});
    return latest(sample);
}

void sample_add_copy_of(struct sample *sample, const struct reading *reading)
{
    struct reading *added = sample_add_reading(sample, reading->subject);
    added->link = reading->link;
    added->before_ns = reading->before_ns;
    added->after_ns = reading->after_ns;
    added->epoch = reading->epoch;
    if (reading->problem)
        sample_put_problem(sample, reading->problem);
}

void sample_add_fresh_start(struct sample *sample, const struct reading *reading,
                            const struct datum *data)
{
    sample_add_reading(sample, reading->subject)->link = reading->link;
    for (uint32_t i = 0; i < reading->count; i++)
        if (!data[i].is_rate)
            sample_put_datum(sample, (struct datum){.metric = data[i].metric,
                                                    .status = VALUE_PENDING,
                                                    .is_far = data[i].is_far});
}

static void append_data(struct sample *sample, const struct datum *data, size_t count)
{
    while (sample->data.capacity < sample->data.count + count)
        sample->data.items = memory_grow(sample->data.items, sample->data.capacity,
                                         &sample->data.capacity, sizeof(*data));
    if (count)
        memcpy(&sample->data.items[sample->data.count], data, count * sizeof(*data));
    sample->data.count += count;
}

void sample_put_data(struct sample *sample, const struct datum *data, uint32_t count)
{
    append_data(sample, data, count);
    latest(sample)->count += count;
}

void sample_put_datum(struct sample *sample, struct datum datum)
{
    VECTOR_PUSH(&sample->data, datum);
    latest(sample)->count++;
}

void sample_put_counter(struct sample *sample, enum metric_id metric, uint64_t raw,
                        struct counter_shape shape)
{
    sample_put_datum(sample, (struct datum){.raw = raw, .metric = (uint8_t)metric, .shape = shape});
}

void sample_put_gauge(struct sample *sample, enum metric_id metric, double level)
{
    sample_put_datum(sample, (struct datum){.level = level, .metric = (uint8_t)metric});
}

void sample_put_unknown(struct sample *sample, enum metric_id metric, enum value_status status)
{
    sample_put_datum(sample, (struct datum){.metric = (uint8_t)metric, .status = (uint8_t)status});
}

void sample_put_driver_counter(struct sample *sample, const char *name, uint64_t raw)
{
    struct driver_datum datum = {.reading = (uint32_t)sample->readings.count - 1, .raw = raw};
    text_make_word(text_copy(datum.name, sizeof(datum.name), name));
    VECTOR_PUSH(&sample->driver_data, datum);
}

void sample_put_problem(struct sample *sample, const char *problem)
{
    if (*problem && !latest(sample)->problem)
        latest(sample)->problem = memory_copy_text(problem);
}

void sample_add_note(struct sample *sample, const char *format, ...)
{
    struct buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&text, format, arguments);
    va_end(arguments);
    strings_add(&sample->notes, buffer_text(&text));
    buffer_free(&text);
}

void sample_move(struct sample *to, struct sample *from)
{
    VECTOR_EACH (datum, &from->driver_data) {
        datum->reading += (uint32_t)to->readings.count;
        VECTOR_PUSH(&to->driver_data, *datum);
    }
    VECTOR_EACH (reading, &from->readings) {
        reading->first += (uint32_t)to->data.count;
        VECTOR_PUSH(&to->readings, *reading);
    }
    append_data(to, from->data.items, from->data.count);
    VECTOR_EACH (note, &from->notes)
        VECTOR_PUSH(&to->notes, *note);
    if (from->has_processes) {
        const struct processes replaced = to->processes;
        to->processes = from->processes;
        from->processes = replaced;
        to->has_processes = true;
    }
    from->readings.count = from->notes.count = 0;
    sample_clear(from);
}

void sample_clear(struct sample *sample)
{
    VECTOR_EACH (reading, &sample->readings) {
        subject_release(reading->subject);
        if (reading->problem)
            free(reading->problem);
    }
    if (sample->notes.items)
        strings_free(&sample->notes);
    sample->readings.count = sample->data.count = sample->driver_data.count =
        sample->processes.count = 0;
    sample->baseline = sample->partial = sample->rewound = sample->has_processes = false;
}

void sample_free(struct sample *sample)
{
    sample_clear(sample);
    VECTOR_FREE(&sample->readings);
    VECTOR_FREE(&sample->data);
    VECTOR_FREE(&sample->driver_data);
    VECTOR_FREE(&sample->processes);
}
