// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/states.h"

#include "base/number.h"
#include "base/text.h"

#include <string.h>

/* A name from a later release gives `fallback`. */
static unsigned index_of(const char *name, const char *const *names, unsigned count,
                         unsigned fallback)
{
    for (unsigned i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return i;
    return fallback;
}

#define COLUMN_INDEX(row, column, names, fallback)                                                 \
    index_of(database_text(row, column), names, LENGTH(names), fallback)

static void *find_by_id(const struct map *map, int64_t id, char key[NUMBER_TEXT_SIZE])
{
    number_format_u64(key, (uint64_t)id);
    return map_get(map, key);
}

static struct subject *load_subject(struct states *states, int64_t id)
{
    struct database *database = states->database;
    sqlite3_stmt *row = database_query(
        database,
        "SELECT name, kind, named, (SELECT 1 FROM fact WHERE subject = ?1 AND name = 'host') "
        "FROM subject WHERE id = ?1",
        SQL_VALUES(SQL_INT(id)));
    if (!database_next_row(database, row))
        return NULL;
    const unsigned kind = COLUMN_INDEX(row, 1, subject_kind_names, SUBJECT_PORT);
    const bool adds_host =
        states->names_host && kind != SUBJECT_LINK && !sqlite3_column_int(row, 3);
    char name[256];
    text_format(name, sizeof(name), "%s%s%s", adds_host ? states->run->facts.host : "",
                adds_host ? "/" : "", database_text(row, 0));
    struct subject *subject = subject_new(kind, name);
    subject->named = sqlite3_column_int(row, 2);
    subject_set(subject, FACT_HOST, adds_host ? states->run->facts.host : NULL);
    row = database_query(database, "SELECT name, value FROM fact WHERE subject = ?",
                         SQL_VALUES(SQL_INT(id)));
    while (database_next_row(database, row)) {
        const unsigned fact = COLUMN_INDEX(row, 0, fact_names, FACT_COUNT);
        if (fact < FACT_COUNT)
            subject_set(subject, fact, database_text(row, 1));
    }
    return subject;
}

/* NULL for one that the spec leaves out. */
static const struct subject *find_subject(struct states *states, int64_t id)
{
    char key[NUMBER_TEXT_SIZE];
    struct subject *subject = find_by_id(&states->subjects, id, key);
    if (!subject && (subject = load_subject(states, id))) {
        map_put(&states->subjects, key, subject);
        if (history_selects(states->history, subject))
            map_put(&states->names, subject->name, states);
    }
    if (!subject)
        database_damaged(states->database, "a subject is missing");
    return subject && map_get(&states->names, subject->name) ? subject : NULL;
}

static void free_layout(void *entry)
{
    struct layout *layout = entry;
    free(layout->fields);
    free(layout->driver_names);
    free(layout->zeroes);
    free(layout);
}

enum part {
    PART_DATA,
    PART_DRIVER,
    PART_UNUSED,
    PART_COUNT
};

/* A metric or kind that this release doesn't know is passed over. */
static enum part read_field(sqlite3_stmt *row, metric_groups groups, struct layout_field *field,
                            struct datum *datum)
{
    enum metric_id metric = 0;
    text_make_word(text_copy(field->name, sizeof(field->name), database_text(row, 0)));
    while (metric < METRIC_COUNT && strcmp(metrics[metric].name, field->name) != 0)
        metric++;
    field->kind = COLUMN_INDEX(row, 1, field_kind_names, FIELD_KIND_COUNT);
    *datum = (struct datum){
        .metric = (uint8_t)metric,
        .status = (uint8_t)COLUMN_INDEX(row, 2, value_status_names, VALUE_UNREADABLE),
        .is_far = sqlite3_column_int(row, 3),
        .shape = {(uint8_t)sqlite3_column_int(row, 4), sqlite3_column_int(row, 5),
                  (uint8_t)sqlite3_column_int(row, 6)},
        .is_rate = field->kind == FIELD_RATE};
    if (field->kind == FIELD_DRIVER)
        return groups & GROUP_BIT(GROUP_DRIVER) ? PART_DRIVER : PART_UNUSED;
    if (metric == METRIC_COUNT || metrics[metric].kind == KIND_TEXT ||
        !(groups & GROUP_BIT(metrics[metric].group)))
        return PART_UNUSED;
    const enum field_kind fitting =
        metrics[metric].kind == KIND_COUNTER ? FIELD_COUNTER : FIELD_LEVEL;
    return field->kind == fitting || field->kind == FIELD_RATE ? PART_DATA : PART_UNUSED;
}

static void assign_slots(struct layout *layout, const struct datum *data, const enum part *parts)
{
    uint32_t next[PART_COUNT] = {0, layout->data_count, layout->data_count + layout->driver_count};
    unsigned taken = 0;
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        layout->column_slots[i] = -1;
    for (uint32_t i = 0; i < layout->count; i++) {
        struct layout_field *field = &layout->fields[i];
        const int column = schema_column_of(&data[i], field->kind, &taken);
        field->slot = next[parts[i]]++;
        layout->zeroes[field->slot] = data[i];
        if (column >= 0)
            layout->column_slots[column] = (int)field->slot;
        if (parts[i] == PART_DRIVER)
            layout->driver_names[field->slot - layout->data_count] = field->name;
    }
}

static struct layout *load_layout(struct states *states, int64_t id, size_t count)
{
    struct layout *layout = memory_new(1, sizeof(*layout));
    struct datum *data = memory_new(count, sizeof(*data));
    enum part *parts = memory_new(count, sizeof(*parts));
    sqlite3_stmt *row = database_query(states->database,
                                       "SELECT metric, kind, status, far, bits, sticks, scale FROM "
                                       "field WHERE layout = ? ORDER BY position",
                                       SQL_VALUES(SQL_INT(id)));
    layout->fields = memory_new(count, sizeof(*layout->fields));
    layout->driver_names = memory_new(count, sizeof(*layout->driver_names));
    layout->zeroes = memory_new(count, sizeof(*layout->zeroes));
    for (size_t i = 0; i < count && database_next_row(states->database, row); i++) {
        parts[i] = read_field(row, states->history->groups, &layout->fields[i], &data[i]);
        layout->data_count += parts[i] == PART_DATA;
        layout->driver_count += parts[i] == PART_DRIVER;
        layout->count++;
    }
    if (layout->count < count)
        database_damaged(states->database, "a layout lacks fields");
    assign_slots(layout, data, parts);
    free(data);
    free(parts);
    return layout;
}

static struct state *new_state(struct states *states, sqlite3_stmt *row)
{
    char key[NUMBER_TEXT_SIZE];
    const int64_t layout_id = sqlite3_column_int64(row, 1);
    struct layout *layout = find_by_id(&states->layouts, layout_id, key);
    if (!layout) {
        layout = load_layout(states, layout_id, (size_t)sqlite3_column_int(row, 2));
        map_put(&states->layouts, key, layout);
    }
    struct state *state = memory_new(1, sizeof(*state) + layout->count * sizeof(state->values[0]));
    const char *problem = database_text(row, 11);
    state->layout = layout;
    state->block = -1;
    state->reading = (struct reading){
        .subject = find_subject(states, sqlite3_column_int64(row, 0)),
        /* Counts from different runs are never compared. */
        .epoch = (uint32_t)sqlite3_column_int64(row, 3) + (uint32_t)states->run->facts.started_ns,
        .link = {.state = COLUMN_INDEX(row, 4, link_state_names, LINK_UNKNOWN),
                 .physical = COLUMN_INDEX(row, 5, link_physical_names, PHYSICAL_UNKNOWN),
                 .layer = COLUMN_INDEX(row, 6, link_layer_names, LAYER_UNKNOWN),
                 .speed = COLUMN_INDEX(row, 7, link_speed_names, SPEED_UNKNOWN),
                 .lanes = (uint32_t)sqlite3_column_int64(row, 8),
                 .lid = (uint32_t)sqlite3_column_int64(row, 9),
                 .bits_per_s = link_rate_if_possible(sqlite3_column_double(row, 10))},
        .problem = *problem ? text_make_safe(memory_copy_text(problem)) : NULL};
    return state;
}

static struct state *load_state(struct states *states, int64_t id)
{
    char key[NUMBER_TEXT_SIZE];
    struct state *state = find_by_id(&states->by_id, id, key);
    if (state)
        return state;
    sqlite3_stmt *row = database_query(
        states->database,
        "SELECT subject, layout, fields, epoch, link, physical, layer, speed, lanes, lid, "
        "bits_per_s, problem FROM state JOIN layout ON layout.id = layout WHERE state.id = ? AND "
        "fields BETWEEN 0 AND ?",
        SQL_VALUES(SQL_INT(id), SQL_INT(LAYOUT_FIELDS_MAX)));
    if (!database_next_row(states->database, row)) {
        database_damaged(states->database, "a state is missing");
        return NULL;
    }
    state = new_state(states, row);
    state->id = id;
    map_put(&states->by_id, key, state);
    VECTOR_PUSH(&states->all, state);
    return database_is_ok(states->database) ? state : NULL;
}

struct state *states_find(struct states *states, int64_t id, size_t place)
{
    while (states->recent.count <= place)
        VECTOR_PUSH(&states->recent, NULL);
    struct state **recent = &states->recent.items[place];
    if (!*recent || (*recent)->id != id)
        *recent = load_state(states, id);
    return *recent;
}

static bool apply_change(struct datum *value, enum field_kind kind, const char **cursor)
{
    uint64_t growth = 0;
    char *end = NULL;
    if (kind == FIELD_COUNTER || kind == FIELD_DRIVER) {
        const bool fell = **cursor == '-';
        *cursor += fell;
        const bool scanned = number_scan_u64(cursor, &growth);
        value->raw += fell ? -growth : growth;
        return scanned;
    }
    value->level = strtod(*cursor, &end);
    const bool scanned = end != *cursor && level_is_possible(value->level);
    *cursor = end;
    return scanned;
}

bool state_apply_changes(struct state *state, const char *changes)
{
    for (char opener = '{'; changes[0] == opener && changes[1] == '"'; opener = ',') {
        uint64_t position = 0;
        changes += 2;
        if (!number_scan_u64(&changes, &position) || position >= state->layout->count ||
            changes[0] != '"' || changes[1] != ':')
            return false;
        changes += 2;
        const struct layout_field *field = &state->layout->fields[position];
        if (!apply_change(&state->values[field->slot], field->kind, &changes))
            return false;
    }
    return changes[0] == '}' && !changes[1];
}

static void free_subject(void *subject)
{
    subject_release(subject);
}

static void forget_states(struct states *states)
{
    VECTOR_EACH (state, &states->all) {
        free((*state)->reading.problem);
        free(*state);
    }
    VECTOR_FREE(&states->all);
    VECTOR_FREE(&states->recent);
    map_free(&states->by_id, NULL);
    map_free(&states->layouts, free_layout);
    map_free(&states->subjects, free_subject);
}

void states_trim(struct states *states)
{
    if (states->all.count > 8 * states->recent.count + 1024)
        forget_states(states);
}

void states_free(struct states *states)
{
    forget_states(states);
    map_free(&states->names, NULL);
}
