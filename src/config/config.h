// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The one INI file of all subcommands. Loading checks its form and that each section and key is
 * known; the area that owns a section declares its keys in a file config/NAME_keys.c, and parses
 * the values when it needs them.
 */
#ifndef IBTOP_CONFIG_CONFIG_H
#define IBTOP_CONFIG_CONFIG_H

#include "base/error.h"
#include "base/memory.h"

enum {
    CONFIG_LINE_COUNT_MAX = 100000
};

enum config_flag {
    CONFIG_REPEATS = 1, /* may be given several times */
    CONFIG_COMMAND = 2, /* for a shell: quotes, ';' and '#' in the value are the shell's */
};

struct config_key {
    const char *name; /* lower case with '_'; "*" takes any name that no other key has */
    unsigned flags;
};

struct config_section {
    const char *name;
    const struct config_key *keys;
    size_t key_count;
};

#define CONFIG_SECTION(name, keys)                                                                 \
    {                                                                                              \
        name, keys, LENGTH(keys)                                                                   \
    }

extern const struct config_section cluster_section, ports_section, pcie_section, roce_section,
    gpus_section, commands_section, alerts_section, bench_section;

struct config_entry {
    const struct config_section *section;
    char *key;   /* spelled as in the key table, however it was typed */
    char *value; /* never empty: a key without a value counts as not given */
    size_t line;
};

/* A zeroed one has no entries. They are in the file's order. */
struct config {
    char *path; /* NULL if no file was found */
    VECTOR_OF(struct config_entry);
};

/*
 * Reads `path`, or, if that is NULL, the first ibtop/ibtop.ini in the user's and then the system's
 * configuration folders; having none there is no error. Free the config whatever the result.
 */
bool config_load(struct config *config, const char *path, struct error *error);
/* Reads an open file. An error starts with "line N: ". */
bool config_read(struct config *config, int fd, struct error *error);
void config_free(struct config *config);

/* The key's first entry, or NULL. Walk the config with VECTOR_EACH for a key that repeats. */
const struct config_entry *config_find(const struct config *config,
                                       const struct config_section *section, const char *key);
/* Puts the file, line and key in front of an error about an entry's value. Returns false. */
bool config_blame(const struct config *config, const struct config_entry *entry,
                  struct error *error);

#endif
