// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/run_reader.h"

#include "base/text.h"
#include "record/states.h"

#include <string.h>

enum {
    BATCH_READINGS = 512,
    BATCH_SAMPLES = 256,
    SAMPLE_READINGS_MAX = 1 << 20,
    /* A baseline reaches back this far for counters that are not read each time. */
    LOOK_BACK_SAMPLES = 32
};

enum reading_column {
    READING_SAMPLE,
    READING_STATE,
    READING_BEFORE,
    READING_TOOK,
    READING_COUNTS,
    READING_CHANGES = READING_COUNTS + TRAFFIC_COUNTERS
};

struct run_reader {
    struct database *database;
    struct states states;
    int64_t run, from_ns;
    int64_t number;       /* of the next sample to read */
    int64_t first_number; /* those before it only go into the baseline */
    int64_t passed_ns;    /* the time of the last of those */
    uint64_t order, baseline_order;
    struct sample batch[BATCH_SAMPLES + 1];
    size_t count, next;
    struct processes processes;
    int64_t process_list;
    bool placed, ended;
};

struct run_reader *run_reader_new(struct history *history, struct database *database,
                                  const struct run *run, bool names_host, int64_t from_ns)
{
    struct run_reader *reader = memory_new(1, sizeof(*reader));
    reader->database = database;
    reader->states = (struct states){
        .database = database, .history = history, .run = run, .names_host = names_host};
    reader->run = run->id;
    reader->from_ns = from_ns;
    reader->process_list = -1;
    return reader;
}

static void find_start(struct run_reader *reader)
{
    const struct run *run = reader->states.run;
    int64_t low = 0, high = reader->from_ns > run->first_ns ? run->samples : 0;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (database_number(reader->database,
                            "SELECT wall_ns FROM sample WHERE run = ? AND number = ?",
                            SQL_VALUES(SQL_INT(run->id), SQL_INT(middle))) < reader->from_ns)
            low = middle + 1;
        else
            high = middle;
    }
    reader->first_number = low;
    reader->number = (low - LOOK_BACK_SAMPLES) / BLOCK_SAMPLES * BLOCK_SAMPLES;
    reader->placed = true;
}

static void add_state(struct sample *sample, const struct state *state)
{
    const struct layout *layout = state->layout;
    sample_add_copy_of(sample, &state->reading);
    sample_put_data(sample, state->values, layout->data_count);
    for (uint32_t i = 0; i < layout->driver_count; i++)
        sample_put_driver_counter(sample, layout->driver_names[i],
                                  state->values[layout->data_count + i].raw);
}

static struct state *read_reading(struct run_reader *reader, sqlite3_stmt *row, size_t place)
{
    struct state *state =
        states_find(&reader->states, sqlite3_column_int64(row, READING_STATE), place);
    if (!state || !state->reading.subject)
        return NULL;
    const struct layout *layout = state->layout;
    const int64_t before_ns = sqlite3_column_int64(row, READING_BEFORE),
                  took_ns = sqlite3_column_int64(row, READING_TOOK);
    const char *changes = (const char *)sqlite3_column_text(row, READING_CHANGES);
    if (state->block != reader->number / BLOCK_SAMPLES)
        memcpy(state->values, layout->zeroes, layout->count * sizeof(struct datum));
    state->block = reader->number / BLOCK_SAMPLES;
    state->order = ++reader->order;
    for (int i = 0; i < TRAFFIC_COUNTERS; i++)
        if (layout->column_slots[i] >= 0)
            state->values[layout->column_slots[i]].raw =
                (uint64_t)sqlite3_column_int64(row, READING_COUNTS + i);
    if (!time_is_sane(before_ns) || took_ns < 0 || !time_is_sane(took_ns) ||
        !time_is_sane(before_ns + took_ns) || (changes && !state_apply_changes(state, changes))) {
        database_damaged(reader->database, "a reading has impossible values");
        return NULL;
    }
    state->reading.before_ns = before_ns;
    state->reading.after_ns = before_ns + took_ns;
    return state;
}

static void load_processes(struct run_reader *reader, int64_t list)
{
    const struct states *states = &reader->states;
    sqlite3_stmt *row = database_query(reader->database,
                                       "SELECT port, pid, qps, user, command, job FROM process "
                                       "WHERE run = ? AND list = ? ORDER BY place",
                                       SQL_VALUES(SQL_INT(reader->run), SQL_INT(list)));
    reader->process_list = list;
    reader->processes.count = 0;
    while (database_next_row(reader->database, row)) {
        struct process process = {.pid = (uint32_t)sqlite3_column_int64(row, 1),
                                  .qps = (uint32_t)sqlite3_column_int64(row, 2)};
        text_copy(process.port, sizeof(process.port), database_text(row, 0));
        if (!run_reader_has_subject(reader, process.port))
            text_format(process.port, sizeof(process.port), "%s/%s", states->run->facts.host,
                        database_text(row, 0));
        text_make_safe(text_copy(process.user, sizeof(process.user), database_text(row, 3)));
        text_make_safe(text_copy(process.command, sizeof(process.command), database_text(row, 4)));
        text_make_safe(text_copy(process.job, sizeof(process.job), database_text(row, 5)));
        if (run_reader_has_subject(reader, process.port))
            VECTOR_PUSH(&reader->processes, process);
    }
}

static void add_extras(struct run_reader *reader, sqlite3_stmt *row, struct sample *sample)
{
    for (const char *note = database_text(row, 6); *note;) {
        const size_t length = strcspn(note, "\n");
        sample_add_note(sample, "%.*s", (int)length, note);
        note += length + (note[length] != '\0');
    }
    sample->has_processes = (reader->states.history->groups & GROUP_BIT(GROUP_PROCESSES)) &&
                            sqlite3_column_type(row, 5) != SQLITE_NULL;
    if (!sample->has_processes)
        return;
    if (sqlite3_column_int64(row, 5) != reader->process_list)
        load_processes(reader, sqlite3_column_int64(row, 5));
    VECTOR_EACH (process, &reader->processes)
        VECTOR_PUSH(&sample->processes, *process);
}

static int compare_order(const void *left, const void *right)
{
    const struct state *a = *(struct state *const *)left, *b = *(struct state *const *)right;
    return (a->order > b->order) - (a->order < b->order);
}

/* Each counter's last count before the start, with its own time. Levels belong to the past. */
static void make_baseline(struct run_reader *reader, struct sample *sample)
{
    struct map links = {0};
    sample->wall_ns = reader->passed_ns;
    sample->baseline = true;
    VECTOR_SORT(&reader->states.all, compare_order);
    VECTOR_EACH (state, &reader->states.all)
        if ((*state)->order > reader->baseline_order)
            map_put(&links, (*state)->reading.subject->name, &(*state)->reading.link);
    VECTOR_EACH (state, &reader->states.all) {
        struct reading reading = (*state)->reading;
        if ((*state)->order <= reader->baseline_order)
            continue;
        reading.link = *(const struct link *)map_get(&links, reading.subject->name);
        reading.count = (*state)->layout->data_count;
        sample_add_fresh_start(sample, &reading, (*state)->values);
        sample_add_copy_of(sample, &reading);
        for (const struct datum *datum = (*state)->values; datum < (*state)->values + reading.count;
             datum++)
            if (metrics[datum->metric].kind == KIND_COUNTER && !datum->is_rate)
                sample_put_datum(sample, *datum);
    }
    map_free(&links, NULL);
}

static struct sample *free_slot(struct run_reader *reader)
{
    sample_clear(&reader->batch[reader->count]);
    return &reader->batch[reader->count];
}

/* Returns how many readings it had. */
static size_t read_sample(struct run_reader *reader, sqlite3_stmt *row, sqlite3_stmt *readings)
{
    const bool is_shown = reader->number >= reader->first_number;
    const int64_t count = sqlite3_column_int64(row, 4);
    if (reader->number == reader->first_number && reader->passed_ns) {
        make_baseline(reader, free_slot(reader));
        reader->count++;
    }
    if (is_shown && reader->number % BLOCK_SAMPLES == 0)
        states_trim(&reader->states);
    struct sample *sample = free_slot(reader);
    sample->wall_ns = reader->passed_ns = sqlite3_column_int64(row, 1);
    sample->baseline = sqlite3_column_int(row, 2);
    sample->partial = sqlite3_column_int(row, 3);
    if (sample->baseline)
        reader->baseline_order = reader->order;
    if (sqlite3_column_int64(row, 0) != reader->number || sample->wall_ns <= 0 ||
        !time_is_sane(sample->wall_ns) || count < 0 || count > SAMPLE_READINGS_MAX)
        return database_damaged(reader->database, "a sample is missing or impossible");
    for (size_t place = 0; place < (size_t)count; place++) {
        if (!database_next_row(reader->database, readings) ||
            sqlite3_column_int64(readings, READING_SAMPLE) != reader->number)
            return database_damaged(reader->database, "a reading is missing");
        const struct state *state = read_reading(reader, readings, place);
        if (state && is_shown)
            add_state(sample, state);
    }
    if (is_shown)
        add_extras(reader, row, sample);
    reader->count += is_shown && database_is_ok(reader->database);
    reader->number++;
    return (size_t)count;
}

static void read_batch(struct run_reader *reader)
{
    struct database *database = reader->database;
    struct error error;
    database_begin_reading(database);
    if (!reader->placed)
        find_start(reader);
    const struct sql_value *from = SQL_VALUES(SQL_INT(reader->run), SQL_INT(reader->number));
    sqlite3_stmt *samples =
        database_query(database,
                       "SELECT number, wall_ns, baseline, partial, readings, process_list, notes "
                       "FROM sample WHERE run = ? AND number >= ? ORDER BY number",
                       from);
    sqlite3_stmt *readings = database_query(
        database,
        "SELECT sample, state, before_ns, took_ns, rx_packets, tx_packets, rx_bytes, tx_bytes, "
        "changes FROM reading WHERE run = ? AND sample >= ? ORDER BY sample, place",
        from);
    reader->count = reader->next = 0;
    for (size_t read = 0;
         read < BATCH_READINGS && reader->count < BATCH_SAMPLES && !reader->ended;) {
        reader->ended = !database_next_row(database, samples);
        if (!reader->ended)
            read += read_sample(reader, samples, readings);
    }
    if (reader->ended && reader->number < reader->states.run->samples)
        database_damaged(database, "a run lacks its last samples");
    if (!database_end(database, &error)) {
        history_note_failure(reader->states.history, &error);
        reader->ended = true;
    }
}

struct sample *run_reader_peek(struct run_reader *reader)
{
    while (reader->next == reader->count && !reader->ended)
        read_batch(reader);
    return reader->next < reader->count ? &reader->batch[reader->next] : NULL;
}

void run_reader_skip(struct run_reader *reader)
{
    reader->next++;
}

bool run_reader_has_subject(const struct run_reader *reader, const char *name)
{
    return map_get(&reader->states.names, name) != NULL;
}

void run_reader_free(struct run_reader *reader)
{
    for (size_t i = 0; i < LENGTH(reader->batch); i++)
        sample_free(&reader->batch[i]);
    states_free(&reader->states);
    VECTOR_FREE(&reader->processes);
    free(reader);
}
