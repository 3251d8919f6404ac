// SPDX-License-Identifier: GPL-2.0-or-later
/* The states that a run's readings name, loaded as they are met, each with its current values. */
#ifndef IBTOP_RECORD_STATES_H
#define IBTOP_RECORD_STATES_H

#include "base/map.h"
#include "record/catalog.h"
#include "record/history.h"

struct layout_field {
    enum field_kind kind;
    uint32_t slot; /* in a state's `values` */
    char name[60];
};

/* A state's values are in this order: the wanted data, the wanted driver counters, the rest. */
struct layout {
    uint32_t count, data_count, driver_count;
    int column_slots[TRAFFIC_COUNTERS]; /* -1 if no field is in that column */
    struct layout_field *fields;        /* by position */
    const char **driver_names;
    struct datum *zeroes;
};

struct state {
    int64_t id;
    struct reading reading; /* its latest; no subject if that is left out */
    const struct layout *layout;
    int64_t block;
    uint64_t order; /* of its latest reading, among the run's */
    struct datum values[];
};

/* Zeroed, with the first four set, it is ready. */
struct states {
    struct database *database;
    struct history *history;
    const struct run *run;
    bool names_host; /* rows are HOST/PORT */
    struct map subjects, layouts, by_id;
    struct map names; /* of the subjects that were picked */
    VECTOR(struct state *) all;
    VECTOR(struct state *) recent; /* by place in the last sample */
};

/* While reading. NULL if the database has failed. */
struct state *states_find(struct states *states, int64_t id, size_t place);
/* Applies a reading's `changes`; false if they are not in the form that the writer gives them. */
bool state_apply_changes(struct state *state, const char *changes);
/* Between blocks: forgets the states if there are far more than subjects. */
void states_trim(struct states *states);
void states_free(struct states *states);

#endif
