// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/relay.h"

#include "base/number.h"
#include "base/text.h"

#include <jansson.h>
#include <math.h>
#include <string.h>

void relay_form_clear(struct relay_form *form)
{
    subject_release(form->subject);
    free(form->problem);
    VECTOR_FREE(&form->data);
    VECTOR_FREE(&form->driver_data);
    *form = (struct relay_form){0};
}

static json_t *safe_string(const char *text)
{
    char *copy = text_make_safe(memory_copy_text(text));
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

static void fill_form(struct relay_form *form, const struct sample *sample, size_t index)
{
    const struct reading *reading = &sample->readings.items[index];
    form->subject = subject_hold(reading->subject);
    form->link = reading->link;
    form->epoch = reading->epoch;
    form->problem = memory_copy_text(reading->problem ? reading->problem : "");
    for (uint32_t i = 0; i < reading->count; i++) {
        struct datum datum = sample->data.items[reading->first + i];
        if (metrics[datum.metric].kind != KIND_COUNTER && datum.status == VALUE_KNOWN &&
            !isfinite(datum.level))
            datum = (struct datum){.metric = datum.metric, .status = VALUE_UNREADABLE};
        VECTOR_PUSH(&form->data, datum);
    }
    VECTOR_EACH (datum, &sample->driver_data)
        if (datum->reading == index &&
            form->data.count + form->driver_data.count < RELAY_VALUES_MAX)
            VECTOR_PUSH(&form->driver_data, *datum);
}

static bool differ_only_in_values(const struct relay_form *a, const struct relay_form *b)
{
    if (a->data.count != b->data.count || a->driver_data.count != b->driver_data.count)
        return false;
    for (size_t i = 0; i < a->data.count; i++) {
        const struct datum *x = &a->data.items[i], *y = &b->data.items[i];
        if (x->metric != y->metric || x->status != y->status || x->shape.bits != y->shape.bits ||
            x->shape.sticks != y->shape.sticks || x->shape.scale != y->shape.scale)
            return false;
    }
    for (size_t i = 0; i < a->driver_data.count; i++)
        if (strcmp(a->driver_data.items[i].name, b->driver_data.items[i].name) != 0)
            return false;
    return a->epoch == b->epoch && link_equals(&a->link, &b->link) &&
           strcmp(a->problem, b->problem) == 0 &&
           (a->subject == b->subject || subject_equals(a->subject, b->subject));
}

static json_t *describe_form(const struct relay_form *form)
{
    const struct link *link = &form->link;
    json_t *facts = json_object(), *layout = json_array(), *driver = json_array();
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (form->subject->facts[fact])
            json_object_set_new(facts, fact_names[fact], json_string(form->subject->facts[fact]));
    VECTOR_EACH (datum, &form->data)
        json_array_append_new(layout,
                              json_pack("[ssibi]", metrics[datum->metric].name,
                                        value_status_names[datum->status], datum->shape.bits,
                                        datum->shape.sticks, datum->shape.scale));
    VECTOR_EACH (datum, &form->driver_data)
        json_array_append_new(driver, safe_string(datum->name));
    return json_pack("{sI ss ss sb so ss ss ss ss sI sI sI sI so so so}", "form",
                     (json_int_t)form->number, "name", form->subject->name, "kind",
                     subject_kind_names[form->subject->kind], "named", form->subject->named,
                     "facts", facts, "state", link_state_names[link->state], "physical",
                     link_physical_names[link->physical], "layer", link_layer_names[link->layer],
                     "speed", link_speed_names[link->speed], "lanes", (json_int_t)link->lanes,
                     "lid", (json_int_t)link->lid, "bits_per_s",
                     (json_int_t)(link->bits_per_s & INT64_MAX), "epoch", (json_int_t)form->epoch,
                     "problem", safe_string(form->problem), "metrics", layout, "driver", driver);
}

static uint64_t raw_at(const struct relay_form *form, size_t i)
{
    return i < form->data.count ? form->data.items[i].raw
                                : form->driver_data.items[i - form->data.count].raw;
}

/* A whole number keeps all its digits, as an amount of memory must. */
static json_t *level_value(double level)
{
    return level == floor(level) && fabs(level) < 1e18 ? json_integer((json_int_t)level)
                                                       : json_real(level);
}

static json_t *value_at(const struct relay_form *form, size_t i)
{
    char digits[NUMBER_TEXT_SIZE];
    if (i < form->data.count && form->data.items[i].status != VALUE_KNOWN)
        return json_null();
    if (i < form->data.count && metrics[form->data.items[i].metric].kind != KIND_COUNTER)
        return level_value(form->data.items[i].level);
    if (raw_at(form, i) <= INT64_MAX)
        return json_integer((json_int_t)raw_at(form, i));
    number_format_u64(digits, raw_at(form, i));
    return json_string(digits);
}

/* A port has a form for each set of counters, so that slow groups coming and going change none. */
static struct relay_form *find_form(struct relay_writer *writer, const struct relay_form *like)
{
    char *key =
        memory_format("%zu %zu %u %s", like->data.count, like->driver_data.count,
                      like->data.count ? like->data.items[0].metric : 0U, like->subject->name);
    struct relay_form *form = map_get(&writer->forms, key);
    if (!form) {
        form = memory_new(1, sizeof(*form));
        form->number = writer->forms.count;
        map_put(&writer->forms, key, form);
    }
    free(key);
    return form;
}

static json_t *write_reading(struct relay_writer *writer, const struct sample *sample, size_t index,
                             int64_t now_ns, json_t *new_forms)
{
    const struct reading *reading = &sample->readings.items[index];
    struct relay_form form = {0};
    fill_form(&form, sample, index);
    struct relay_form *last = find_form(writer, &form);
    size_t count = form.data.count + form.driver_data.count;
    form.number = last->number;
    if (!last->subject || !differ_only_in_values(last, &form))
        json_array_append_new(new_forms, describe_form(&form));
    else
        while (count && raw_at(&form, count - 1) == raw_at(last, count - 1))
            count--;
    json_t *values =
        json_pack("[III]", (json_int_t)form.number, (json_int_t)(now_ns - reading->before_ns),
                  (json_int_t)(reading->after_ns - reading->before_ns));
    for (size_t i = 0; i < count; i++)
        json_array_append_new(values, value_at(&form, i));
    relay_form_clear(last);
    *last = form;
    return values;
}

static void write_processes(struct relay_writer *writer, const struct sample *sample, json_t *line)
{
    json_t *list = json_array();
    VECTOR_EACH (process, &sample->processes)
        json_array_append_new(
            list, json_pack("[oIIooo]", safe_string(process->port), (json_int_t)process->pid,
                            (json_int_t)process->qps, safe_string(process->user),
                            safe_string(process->command), safe_string(process->job)));
    if (!json_equal(list, writer->processes))
        json_object_set(line, "processes", list);
    json_decref(writer->processes);
    writer->processes = list;
}

static void set_unless_empty(json_t *line, const char *key, json_t *list)
{
    if (json_array_size(list))
        json_object_set(line, key, list);
    json_decref(list);
}

json_t *relay_write(struct relay_writer *writer, const struct sample *sample,
                    struct relay_time time)
{
    json_t *line =
        json_pack("{sI sI}", "now", (json_int_t)time.now_ns, "wall", (json_int_t)time.wall_ns);
    json_t *forms = json_array(), *readings = json_array(), *notes = json_array();
    for (size_t i = 0; i < sample->readings.count; i++)
        json_array_append_new(readings, write_reading(writer, sample, i, time.now_ns, forms));
    VECTOR_EACH (note, &sample->notes)
        json_array_append_new(notes, safe_string(*note));
    set_unless_empty(line, "forms", forms);
    set_unless_empty(line, "readings", readings);
    set_unless_empty(line, "notes", notes);
    if (sample->has_processes)
        write_processes(writer, sample, line);
    return line;
}

static void free_form(void *form)
{
    relay_form_clear(form);
    free(form);
}

void relay_writer_free(struct relay_writer *writer)
{
    map_free(&writer->forms, free_form);
    json_decref(writer->processes);
}
