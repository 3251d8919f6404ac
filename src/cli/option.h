// SPDX-License-Identifier: GPL-2.0-or-later
/* Option tables. One table serves parsing, --help and shell completion. */
#ifndef IBTOP_CLI_OPTION_H
#define IBTOP_CLI_OPTION_H

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

struct option_spec;

/* Stores `value` (NULL for a flag) in `field`. The option's name is put in front of an error. */
typedef bool option_parser(const struct option_spec *spec, const char *value, void *field,
                           struct error *error);

struct option_spec {
    const char *name;
    char letter;
    /* Its name in the help, NULL for a flag. "a|b|c" lists choices; FILE, DIR, DEVICE and SPEC
     * complete. */
    const char *value;
    option_parser *parse;
    size_t offset;    /* of the field in the group's settings */
    const char *help; /* NULL hides an option that only ibtop itself passes */
};

struct option_group {
    const char *title;
    const struct option_spec *options;
    size_t count;
    size_t settings_size; /* of the struct that the options fill */
};

#define OPTION_GROUP(title, table, settings_type)                                                  \
    {                                                                                              \
        title, table, LENGTH(table), sizeof(settings_type)                                         \
    }

/* A group, and the struct that its options fill. */
struct option_binding {
    const struct option_group *group;
    void *settings;
};

struct operands {
    VECTOR(const char *) words;
    char **command; /* what follows "--", ending in NULL; NULL without a "--" */
};

option_parser option_flag;     /* bool */
option_parser option_text;     /* const char * */
option_parser option_texts;    /* struct strings: each use adds one */
option_parser option_count;    /* uint64_t, from 1 */
option_parser option_duration; /* int64_t nanoseconds */
option_parser option_choice;   /* an enum whose order is that of the "a|b|c" */

/*
 * Parses argv[1...]. With `one_dash`, long options may also be written "-name". Free
 * `operands->words` afterwards, whatever the result.
 */
bool options_parse(const struct option_binding *bindings, size_t count, bool one_dash, int argc,
                   char **argv, struct operands *operands, struct error *error);

#endif
