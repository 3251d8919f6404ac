// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/dictionary.h"

#include "base/number.h"

#include <string.h>

struct written_subject {
    const struct subject *subject;
    int64_t id;
};

static int64_t write_subject(struct database *database, const struct subject *subject)
{
    const int64_t id =
        database_do(database, "INSERT INTO subject (name, kind, named) VALUES (?, ?, ?)",
                    SQL_VALUES(SQL_TEXT(subject->name), SQL_TEXT(subject_kind_names[subject->kind]),
                               SQL_INT(subject->named)));
    for (enum fact fact = 0; fact < FACT_COUNT; fact++)
        if (subject->facts[fact])
            database_do(database, "INSERT INTO fact (subject, name, value) VALUES (?, ?, ?)",
                        SQL_VALUES(SQL_INT(id), SQL_TEXT(fact_names[fact]),
                                   SQL_TEXT(subject->facts[fact])));
    return id;
}

static int64_t find_subject(struct dictionary *dictionary, const struct subject *subject)
{
    struct written_subject *written = map_get(&dictionary->subjects, subject->name);
    if (!written) {
        written = memory_new(1, sizeof(*written));
        map_put(&dictionary->subjects, subject->name, written);
    }
    if (written->subject == subject)
        return written->id;
    if (!written->subject || !subject_equals(written->subject, subject))
        written->id = write_subject(dictionary->database, subject);
    subject_release(written->subject);
    written->subject = subject_hold(subject);
    return written->id;
}

static int64_t write_layout(struct database *database, const struct fields *fields)
{
    const int64_t id = database_do(database, "INSERT INTO layout (fields) VALUES (?)",
                                   SQL_VALUES(SQL_INT(fields->count)));
    VECTOR_EACH (field, fields) {
        const struct datum *datum = &field->datum;
        database_do(database,
                    "INSERT INTO field (layout, position, metric, kind, status, far, bits, sticks, "
                    "scale) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    SQL_VALUES(SQL_INT(id), SQL_INT(field - fields->items), SQL_TEXT(field->name),
                               SQL_TEXT(field_kind_names[field->kind]),
                               SQL_TEXT(value_status_names[datum->status]), SQL_INT(datum->is_far),
                               SQL_INT(datum->shape.bits), SQL_INT(datum->shape.sticks),
                               SQL_INT(datum->shape.scale)));
    }
    return id;
}

/* A key is a string, so no byte of it may be zero. */
static void add_field_to_key(struct buffer *key, const struct field *field)
{
    const struct datum *datum = &field->datum;
    const unsigned flags =
        (unsigned)field->kind << 2 | (unsigned)datum->is_far << 1 | datum->shape.sticks;
    const unsigned char bytes[] = {(unsigned char)(flags + 1), (unsigned char)(datum->metric + 1),
                                   datum->status | 0x80, datum->shape.bits | 0x80,
                                   datum->shape.scale | 0x80};
    buffer_add_bytes(key, (const char *)bytes, sizeof(bytes));
    if (field->kind == FIELD_DRIVER) {
        buffer_add(key, field->name);
        buffer_add_char(key, ' ');
    }
}

static int64_t find_layout(struct dictionary *dictionary, const struct fields *fields)
{
    buffer_truncate(&dictionary->key, 0);
    VECTOR_EACH (field, fields)
        add_field_to_key(&dictionary->key, field);
    if (dictionary->last_layout &&
        strcmp(buffer_text(&dictionary->key), buffer_text(&dictionary->last_key)) == 0)
        return dictionary->last_layout;
    int64_t *id = map_get(&dictionary->layouts, buffer_text(&dictionary->key));
    if (!id) {
        id = memory_new(1, sizeof(*id));
        *id = write_layout(dictionary->database, fields);
        map_put(&dictionary->layouts, buffer_text(&dictionary->key), id);
    }
    buffer_truncate(&dictionary->last_key, 0);
    buffer_add(&dictionary->last_key, buffer_text(&dictionary->key));
    return dictionary->last_layout = *id;
}

static int64_t write_state(struct database *database, int64_t subject, int64_t layout,
                           const struct reading *reading)
{
    const struct link *link = &reading->link;
    return database_do(
        database,
        "INSERT INTO state (subject, layout, epoch, link, physical, layer, speed, lanes, lid, "
        "bits_per_s, problem) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        SQL_VALUES(SQL_INT(subject), SQL_INT(layout), SQL_INT(reading->epoch),
                   SQL_TEXT(link_state_names[link->state]),
                   SQL_TEXT(link_physical_names[link->physical]),
                   SQL_TEXT(link_layer_names[link->layer]), SQL_TEXT(link_speed_names[link->speed]),
                   SQL_INT(link->lanes), SQL_INT(link->lid), SQL_INT(link->bits_per_s),
                   SQL_TEXT(reading->problem)));
}

struct written_state *dictionary_find_state(struct dictionary *dictionary,
                                            const struct reading *reading,
                                            const struct fields *fields)
{
    const int64_t subject = find_subject(dictionary, reading->subject),
                  layout = find_layout(dictionary, fields);
    const struct link *link = &reading->link;
    const uint64_t parts[] = {(uint64_t)subject, (uint64_t)layout, reading->epoch, link->state,
                              link->physical,    link->layer,      link->speed,    link->lanes,
                              link->lid,         link->bits_per_s};
    buffer_truncate(&dictionary->key, 0);
    for (size_t i = 0; i < LENGTH(parts); i++) {
        char number[NUMBER_TEXT_SIZE];
        const size_t length = number_format_u64(number, parts[i]);
        number[length] = ' ';
        buffer_add_bytes(&dictionary->key, number, length + 1);
    }
    if (reading->problem)
        buffer_add(&dictionary->key, reading->problem);
    struct written_state *state = map_get(&dictionary->states, buffer_text(&dictionary->key));
    if (!state) {
        state = memory_new(1, sizeof(*state) + fields->count * sizeof(state->values[0]));
        state->id = write_state(dictionary->database, subject, layout, reading);
        map_put(&dictionary->states, buffer_text(&dictionary->key), state);
    }
    return state;
}

static void free_subject(void *entry)
{
    subject_release(((struct written_subject *)entry)->subject);
    free(entry);
}

void dictionary_trim(struct dictionary *dictionary)
{
    if (dictionary->states.count > 8 * dictionary->subjects.count + 1024)
        dictionary_free(dictionary);
}

void dictionary_free(struct dictionary *dictionary)
{
    map_free(&dictionary->subjects, free_subject);
    map_free(&dictionary->layouts, free);
    map_free(&dictionary->states, free);
    buffer_free(&dictionary->key);
    buffer_free(&dictionary->last_key);
    dictionary->last_layout = 0;
}
