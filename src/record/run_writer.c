// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/run_writer.h"

#include "base/number.h"
#include "base/text.h"
#include "config.h"
#include "record/dictionary.h"

#include <math.h>
#include <string.h>

struct run_writer {
    struct database *database;
    struct dictionary dictionary;
    int64_t run, samples, first_ns, last_ns;
    struct fields fields;
    struct buffer text;
    struct processes processes; /* the list last written, and its number */
    int64_t process_list;
};

struct run_writer *run_writer_new(struct database *database, const struct run_facts *facts)
{
    struct run_writer *writer = memory_new(1, sizeof(*writer));
    writer->database = writer->dictionary.database = database;
    writer->process_list = -1;
    schema_ensure(database);
    writer->run = database_do(
        database,
        "INSERT INTO run (host, boot_id, kernel, ibtop, started_ns, interval_ns, burst_ns, "
        "first_ns, last_ns, samples) VALUES (?, nullif(?, ''), nullif(?, ''), ?, ?, ?, ?, 0, 0, 0)",
        SQL_VALUES(SQL_TEXT(facts->host), SQL_TEXT(facts->boot_id), SQL_TEXT(facts->kernel),
                   SQL_TEXT(PACKAGE_VERSION), SQL_INT(facts->started_ns),
                   SQL_INT(facts->interval_ns), SQL_INT(facts->burst_ns)));
    return writer;
}

static struct field field_of(struct datum datum)
{
    const enum field_kind kind = datum.is_rate                                ? FIELD_RATE
                                 : metrics[datum.metric].kind == KIND_COUNTER ? FIELD_COUNTER
                                                                              : FIELD_LEVEL;
    if (kind != FIELD_COUNTER && datum.status == VALUE_KNOWN && !isfinite(datum.level))
        datum.status = VALUE_UNREADABLE;
    if (datum.status != VALUE_KNOWN)
        datum.raw = 0;
    return (struct field){datum, kind, metrics[datum.metric].name};
}

/* `driver` goes through the sample's driver counters, which are in the order of its readings. */
static void list_fields(struct fields *fields, const struct sample *sample, size_t place,
                        size_t *driver)
{
    const struct reading *reading = &sample->readings.items[place];
    fields->count = 0;
    for (uint32_t i = 0; i < reading->count; i++)
        VECTOR_PUSH(fields, field_of(sample->data.items[reading->first + i]));
    for (;
         *driver < sample->driver_data.count && sample->driver_data.items[*driver].reading <= place;
         ++*driver) {
        const struct driver_datum *datum = &sample->driver_data.items[*driver];
        if (fields->count < LAYOUT_FIELDS_MAX)
            VECTOR_PUSH(
                fields,
                (struct field){{.raw = datum->raw, .shape.scale = 1}, FIELD_DRIVER, datum->name});
    }
}

static void add_growth(struct buffer *text, uint64_t growth)
{
    char number[NUMBER_TEXT_SIZE];
    const bool fell = growth > INT64_MAX;
    if (fell)
        buffer_add_char(text, '-');
    buffer_add_bytes(text, number, number_format_u64(number, fell ? -growth : growth));
}

/* With as many digits as bring the very same number back. */
static void add_level(struct buffer *text, double level)
{
    char number[NUMBER_TEXT_SIZE];
    if (strtod(text_format(number, sizeof(number), "%.15g", level), NULL) != level)
        text_format(number, sizeof(number), "%.17g", level);
    buffer_add(text, number);
}

static void add_change(struct buffer *text, size_t position, const struct field *field,
                       uint64_t earlier)
{
    char number[NUMBER_TEXT_SIZE];
    buffer_add(text, text->length ? ",\"" : "{\"");
    buffer_add_bytes(text, number, number_format_u64(number, position));
    buffer_add(text, "\":");
    if (field->kind == FIELD_COUNTER || field->kind == FIELD_DRIVER)
        add_growth(text, field->datum.raw - earlier);
    else
        add_level(text, field->datum.level);
}

static void write_reading(struct run_writer *writer, const struct reading *reading, size_t place)
{
    const struct fields *fields = &writer->fields;
    struct written_state *state = dictionary_find_state(&writer->dictionary, reading, fields);
    uint64_t counts[TRAFFIC_COUNTERS] = {0};
    unsigned taken = 0;
    if (state->block != writer->samples / BLOCK_SAMPLES)
        memset(state->values, 0, fields->count * sizeof(state->values[0]));
    state->block = writer->samples / BLOCK_SAMPLES;
    buffer_truncate(&writer->text, 0);
    for (size_t i = 0; i < fields->count; i++) {
        const struct field *field = &fields->items[i];
        const int column = schema_column_of(&field->datum, field->kind, &taken);
        if (column >= 0)
            counts[column] = field->datum.raw;
        else if (field->datum.raw != state->values[i])
            add_change(&writer->text, i, field, state->values[i]);
        state->values[i] = field->datum.raw;
    }
    if (writer->text.length)
        buffer_add_char(&writer->text, '}');
    database_do(writer->database,
                "INSERT INTO reading (run, sample, place, state, before_ns, took_ns, rx_packets, "
                "tx_packets, rx_bytes, tx_bytes, changes) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                SQL_VALUES(SQL_INT(writer->run), SQL_INT(writer->samples), SQL_INT(place),
                           SQL_INT(state->id), SQL_INT(reading->before_ns),
                           SQL_INT(reading->after_ns - reading->before_ns),
                           SQL_INT_IF(taken & 1, counts[0]), SQL_INT_IF(taken & 2, counts[1]),
                           SQL_INT_IF(taken & 4, counts[2]), SQL_INT_IF(taken & 8, counts[3]),
                           SQL_TEXT(writer->text.length ? writer->text.data : NULL)));
}

static bool are_same_processes(const struct processes *left, const struct processes *right)
{
    for (size_t i = 0; i < left->count && left->count == right->count; i++) {
        const struct process *a = &left->items[i], *b = &right->items[i];
        if (a->pid != b->pid || a->qps != b->qps || strcmp(a->port, b->port) != 0 ||
            strcmp(a->user, b->user) != 0 || strcmp(a->command, b->command) != 0 ||
            strcmp(a->job, b->job) != 0)
            return false;
    }
    return left->count == right->count;
}

static void write_processes(struct run_writer *writer, const struct processes *processes)
{
    if (writer->process_list >= 0 && are_same_processes(&writer->processes, processes))
        return;
    writer->process_list = writer->samples;
    writer->processes.count = 0;
    VECTOR_EACH (process, processes) {
        database_do(writer->database,
                    "INSERT INTO process (run, list, place, port, pid, qps, user, command, job) "
                    "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    SQL_VALUES(SQL_INT(writer->run), SQL_INT(writer->process_list),
                               SQL_INT(writer->processes.count), SQL_TEXT(process->port),
                               SQL_INT(process->pid), SQL_INT(process->qps),
                               SQL_TEXT(process->user), SQL_TEXT(process->command),
                               SQL_TEXT(process->job)));
        VECTOR_PUSH(&writer->processes, *process);
    }
}

static void write_sample_row(struct run_writer *writer, const struct sample *sample)
{
    enum {
        NOTES_BYTES_MAX = 1 << 18
    };
    buffer_truncate(&writer->text, 0);
    VECTOR_EACH (note, &sample->notes)
        buffer_join(&writer->text, "\n", *note);
    buffer_truncate(&writer->text, NOTES_BYTES_MAX);
    database_do(writer->database,
                "INSERT INTO sample (run, number, wall_ns, baseline, partial, readings, "
                "process_list, notes) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                SQL_VALUES(SQL_INT(writer->run), SQL_INT(writer->samples), SQL_INT(sample->wall_ns),
                           SQL_INT(sample->baseline || !writer->samples), SQL_INT(sample->partial),
                           SQL_INT(sample->readings.count),
                           SQL_INT_IF(sample->has_processes, writer->process_list),
                           SQL_TEXT(writer->text.length ? writer->text.data : NULL)));
}

void run_writer_add(struct run_writer *writer, const struct sample *sample)
{
    size_t driver = 0;
    if (writer->samples % BLOCK_SAMPLES == 0)
        dictionary_trim(&writer->dictionary);
    for (size_t place = 0; place < sample->readings.count; place++) {
        list_fields(&writer->fields, sample, place, &driver);
        write_reading(writer, &sample->readings.items[place], place);
    }
    if (sample->has_processes)
        write_processes(writer, &sample->processes);
    write_sample_row(writer, sample);
    if (!writer->samples || sample->wall_ns < writer->first_ns)
        writer->first_ns = sample->wall_ns;
    if (sample->wall_ns > writer->last_ns)
        writer->last_ns = sample->wall_ns;
    writer->samples++;
}

bool run_writer_is_empty(const struct run_writer *writer)
{
    return !writer->samples;
}

void run_writer_update(struct run_writer *writer)
{
    database_do(writer->database,
                "UPDATE run SET first_ns = ?, last_ns = ?, samples = ? WHERE id = ?",
                SQL_VALUES(SQL_INT(writer->first_ns), SQL_INT(writer->last_ns),
                           SQL_INT(writer->samples), SQL_INT(writer->run)));
}

void run_writer_free(struct run_writer *writer)
{
    if (!writer)
        return;
    dictionary_free(&writer->dictionary);
    VECTOR_FREE(&writer->fields);
    VECTOR_FREE(&writer->processes);
    buffer_free(&writer->text);
    free(writer);
}
