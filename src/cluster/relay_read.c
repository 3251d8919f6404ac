// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/relay.h"

#include "base/number.h"
#include "base/text.h"

#include <jansson.h>
#include <string.h>

/* Sums and differences of times within this never overflow. */
#define TIME_MAX_NS (INT64_MAX / 8)

/* `count` if it is none of them. */
static size_t index_of(const char *name, const char *const *names, size_t count)
{
    size_t i = 0;
    while (i < count && strcmp(names[i], name) != 0)
        i++;
    return i;
}

/* A word from a later version reads as the table's first: unknown. */
#define LOOK_UP(name, names) (unsigned)(index_of(name, names, LENGTH(names)) % LENGTH(names))

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static const char *text_in(const json_t *object, const char *key)
{
    return text_of(json_object_get(object, key));
}

static uint64_t number_in(const json_t *object, const char *key)
{
    const json_int_t number = json_integer_value(json_object_get(object, key));
    return number > 0 ? (uint64_t)number : 0;
}

static bool read_integer(const json_t *value, int64_t least, int64_t most, int64_t *number)
{
    *number = json_integer_value(value);
    return json_is_integer(value) && *number >= least && *number <= most;
}

static const struct subject *read_subject(const struct relay_reader *reader, const json_t *form)
{
    const json_t *facts = json_object_get(form, "facts");
    char name[256];
    text_format(name, sizeof(name), "%s/%s", reader->host, text_in(form, "name"));
    struct subject *subject = subject_new(LOOK_UP(text_in(form, "kind"), subject_kind_names), name);
    subject->named = json_is_true(json_object_get(form, "named"));
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        subject_set(subject, fact, text_in(facts, fact_names[fact]));
    if (subject->facts[FACT_NEAREST_PORT])
        subject_set(subject, FACT_NEAREST_PORT,
                    text_format(name, sizeof(name), "%s/%s", reader->host,
                                subject->facts[FACT_NEAREST_PORT]));
    subject_set(subject, FACT_HOST, reader->host);
    subject_set(subject, FACT_CLOCK_SKEW, reader->skew);
    return subject;
}

static bool read_layout(struct relay_form *form, const json_t *entry)
{
    const char *name = NULL, *status = NULL;
    int bits = 0, sticks = 0, scale = 0;
    uint8_t metric = 0;
    if (json_unpack((json_t *)entry, "[ssibi]", &name, &status, &bits, &sticks, &scale) < 0 ||
        bits < 0 || bits > 64 || scale < 0 || scale > UINT8_MAX)
        return false;
    while (metric < METRIC_COUNT && strcmp(metrics[metric].name, name) != 0)
        metric++;
    const size_t index = index_of(status, value_status_names, VALUE_STATUS_COUNT);
    VECTOR_PUSH(&form->data, (struct datum){.metric = metric,
                                            .status = index < VALUE_STATUS_COUNT ? (uint8_t)index
                                                                                 : VALUE_UNREADABLE,
                                            .shape = {(uint8_t)bits, sticks != 0, (uint8_t)scale}});
    return true;
}

static bool read_form(struct relay_reader *reader, const json_t *json)
{
    const json_t *layout = json_object_get(json, "metrics"),
                 *driver = json_object_get(json, "driver");
    int64_t number = 0;
    if (!read_integer(json_object_get(json, "form"), 0, (int64_t)reader->forms.count, &number) ||
        number >= RELAY_FORMS_MAX || !*text_in(json, "name") ||
        json_array_size(layout) + json_array_size(driver) > RELAY_VALUES_MAX)
        return false;
    if ((size_t)number == reader->forms.count)
        VECTOR_PUSH(&reader->forms, (struct relay_form){0});
    struct relay_form *form = &reader->forms.items[number];
    relay_form_clear(form);
    form->subject = read_subject(reader, json);
    form->link = (struct link){LOOK_UP(text_in(json, "state"), link_state_names),
                               LOOK_UP(text_in(json, "physical"), link_physical_names),
                               LOOK_UP(text_in(json, "layer"), link_layer_names),
                               LOOK_UP(text_in(json, "speed"), link_speed_names),
                               (uint32_t)number_in(json, "lanes"),
                               (uint32_t)number_in(json, "lid"),
                               link_rate_if_possible((double)number_in(json, "bits_per_s"))};
    form->epoch = reader->first_epoch + (uint32_t)number_in(json, "epoch");
    form->problem = text_make_safe(memory_copy_text(text_in(json, "problem")));
    for (size_t i = 0; i < json_array_size(driver); i++) {
        struct driver_datum datum = {0};
        text_make_word(
            text_copy(datum.name, sizeof(datum.name), text_of(json_array_get(driver, i))));
        VECTOR_PUSH(&form->driver_data, datum);
    }
    for (size_t i = 0; i < json_array_size(layout); i++)
        if (!read_layout(form, json_array_get(layout, i)))
            return false;
    return true;
}

static bool read_raw(const json_t *value, uint64_t *raw)
{
    if (json_is_string(value))
        return number_parse_u64(json_string_value(value), raw);
    *raw = (uint64_t)json_integer_value(value);
    return json_is_integer(value) && json_integer_value(value) >= 0;
}

static bool read_value(struct relay_form *form, size_t i, const json_t *value)
{
    if (i >= form->data.count)
        return i - form->data.count < form->driver_data.count &&
               read_raw(value, &form->driver_data.items[i - form->data.count].raw);
    struct datum *datum = &form->data.items[i];
    if (datum->status != VALUE_KNOWN || datum->metric == METRIC_COUNT)
        return true;
    if (metrics[datum->metric].kind == KIND_COUNTER)
        return read_raw(value, &datum->raw);
    datum->level = json_number_value(value);
    return json_is_number(value) && level_is_possible(datum->level);
}

static bool read_reading(struct relay_reader *reader, const json_t *values, int64_t now_ns,
                         struct sample *sample)
{
    enum {
        HEAD = 3
    };
    int64_t number = 0, age_ns = 0, took_ns = 0;
    if (!read_integer(json_array_get(values, 0), 0, (int64_t)reader->forms.count - 1, &number) ||
        !read_integer(json_array_get(values, 1), -TIME_MAX_NS, TIME_MAX_NS, &age_ns) ||
        !read_integer(json_array_get(values, 2), 0, TIME_MAX_NS, &took_ns))
        return false;
    struct relay_form *form = &reader->forms.items[number];
    const size_t count = json_array_size(values) - HEAD;
    if (!form->has_values && count < form->data.count + form->driver_data.count)
        return false;
    for (size_t i = 0; i < count; i++)
        if (!read_value(form, i, json_array_get(values, HEAD + i)))
            return false;
    form->has_values = true;
    struct reading *reading = sample_add_reading(sample, form->subject);
    reading->link = form->link;
    reading->before_ns = now_ns - age_ns;
    reading->after_ns = reading->before_ns + took_ns;
    reading->epoch = form->epoch;
    VECTOR_EACH (datum, &form->data)
        if (datum->metric < METRIC_COUNT)
            sample_put_datum(sample, *datum);
    VECTOR_EACH (datum, &form->driver_data) {
        datum->reading = (uint32_t)sample->readings.count - 1;
        VECTOR_PUSH(&sample->driver_data, *datum);
    }
    sample_put_problem(sample, form->problem);
    return true;
}

static bool read_processes(struct relay_reader *reader, const json_t *list)
{
    reader->has_processes = true;
    reader->processes.count = 0;
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *port = NULL, *user = NULL, *command = NULL, *job = NULL;
        json_int_t pid = 0, qps = 0;
        if (json_unpack(json_array_get(list, i), "[sIIsss]", &port, &pid, &qps, &user, &command,
                        &job) < 0)
            return false;
        struct process process = {.pid = (uint32_t)pid, .qps = (uint32_t)qps};
        text_make_word(
            text_format(process.port, sizeof(process.port), "%s/%s", reader->host, port));
        text_make_safe(text_copy(process.user, sizeof(process.user), user));
        text_make_safe(text_copy(process.command, sizeof(process.command), command));
        text_make_safe(text_copy(process.job, sizeof(process.job), job));
        VECTOR_PUSH(&reader->processes, process);
    }
    return true;
}

static bool read_line(struct relay_reader *reader, const json_t *line, struct sample *sample,
                      struct relay_time *time)
{
    const json_t *forms = json_object_get(line, "forms"), *notes = json_object_get(line, "notes"),
                 *readings = json_object_get(line, "readings"),
                 *processes = json_object_get(line, "processes");
    bool valid = read_integer(json_object_get(line, "now"), 0, TIME_MAX_NS, &time->now_ns) &&
                 read_integer(json_object_get(line, "wall"), 0, INT64_MAX / 2, &time->wall_ns) &&
                 json_array_size(readings) <= RELAY_FORMS_MAX;
    for (size_t i = 0; valid && i < json_array_size(forms); i++)
        valid = read_form(reader, json_array_get(forms, i));
    for (size_t i = 0; valid && i < json_array_size(readings); i++)
        valid = read_reading(reader, json_array_get(readings, i), time->now_ns, sample);
    for (size_t i = 0; valid && i < json_array_size(notes); i++)
        strings_add(&sample->notes, text_of(json_array_get(notes, i)));
    return valid && (!processes || read_processes(reader, processes));
}

bool relay_read(struct relay_reader *reader, const char *line, struct sample *sample,
                struct relay_time *time, struct error *error)
{
    json_t *json = json_loads(line, 0, NULL);
    const bool valid = json && read_line(reader, json, sample, time);
    json_decref(json);
    return valid ||
           error_set(error, "its samples can't be read; install the same ibtop on all hosts");
}

void relay_reader_set_skew(struct relay_reader *reader, const char *skew)
{
    text_copy(reader->skew, sizeof(reader->skew), skew);
    VECTOR_EACH (form, &reader->forms) {
        struct subject *copy = subject_copy(form->subject);
        subject_set(copy, FACT_CLOCK_SKEW, skew);
        subject_release(form->subject);
        form->subject = copy;
    }
}

void relay_reader_free(struct relay_reader *reader)
{
    VECTOR_EACH (form, &reader->forms)
        relay_form_clear(form);
    VECTOR_FREE(&reader->forms);
    VECTOR_FREE(&reader->processes);
}
