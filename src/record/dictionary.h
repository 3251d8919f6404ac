// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes each subject, layout and state of a run once, so that a reading can name them by number.
 */
#ifndef IBTOP_RECORD_DICTIONARY_H
#define IBTOP_RECORD_DICTIONARY_H

#include "base/buffer.h"
#include "base/map.h"
#include "record/schema.h"

/* One value of a reading. */
struct field {
    struct datum datum;
    enum field_kind kind;
    const char *name;
};

struct fields {
    VECTOR_OF(struct field);
};

struct written_state {
    int64_t id;
    int64_t block;     /* the one that `values` belong to */
    uint64_t values[]; /* the bits last written for each field */
};

/* Zeroed, with `database` set, it is ready. */
struct dictionary {
    struct database *database;
    struct map subjects, layouts, states;
    struct buffer key;
    struct buffer last_key; /* most readings have the layout of the one before */
    int64_t last_layout;
};

struct written_state *dictionary_find_state(struct dictionary *dictionary,
                                            const struct reading *reading,
                                            const struct fields *fields);
/* Between blocks: forgets everything if it has grown far past the number of subjects. */
void dictionary_trim(struct dictionary *dictionary);
void dictionary_free(struct dictionary *dictionary);

#endif
