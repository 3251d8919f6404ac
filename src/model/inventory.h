// SPDX-License-Identifier: GPL-2.0-or-later
/* What is known of one host: its parts, each with traits that are known, unread or absent. */
#ifndef IBTOP_MODEL_INVENTORY_H
#define IBTOP_MODEL_INVENTORY_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/map.h"
#include "base/memory.h"
#include "model/trait.h"

enum part_kind {
    PART_HOST,
    PART_PORT,
    PART_NETDEV,
    PART_ADAPTER, /* these three are named by PCI address */
    PART_GPU,
    PART_BRIDGE,
    PART_LOG,
    PART_COMMAND,
    PART_KIND_COUNT
};

enum {
    PART_COUNT_MAX = 20000,
    TRAIT_TEXT_SIZE = 400
};

struct part {
    enum part_kind kind;
    char *name;
    char *values[TRAIT_COUNT]; /* of an unread trait: "the cause; what it needs" */
    bool unread[TRAIT_COUNT];
};

struct parts {
    VECTOR_OF(struct part *);
};

/* A zeroed one is empty. */
struct inventory {
    struct parts parts[PART_KIND_COUNT];
    struct map by_name[PART_KIND_COUNT];
    size_t count;
    bool has_begun, is_complete; /* its text has had its first line, and its last */
};

extern const char *const part_kind_names[PART_KIND_COUNT];

/* Returns the part of that name, which it adds if need be. */
struct part *inventory_part(struct inventory *inventory, enum part_kind kind, const char *name);
struct part *inventory_find(const struct inventory *inventory, enum part_kind kind,
                            const char *name);
/* Never NULL: without one, a part of which nothing is known. */
const struct part *inventory_host(const struct inventory *inventory);
void inventory_free(struct inventory *inventory);

/* Text is cut to TRAIT_TEXT_SIZE and made safe for a terminal. */
void part_set(struct part *part, enum trait trait, const char *text);
void part_set_number(struct part *part, enum trait trait, uint64_t number);
void part_set_unread(struct part *part, enum trait trait, const char *format, ...) PRINTF_LIKE(3);
bool part_knows(const struct part *part, enum trait trait);
/* "" and 0 unless it is known. */
const char *part_text(const struct part *part, enum trait trait);
uint64_t part_number(const struct part *part, enum trait trait);
bool part_is(const struct part *part, enum trait trait, const char *text);

/*
 * As text: a heading, a line of tab-separated "KIND NAME trait=value trait?cause" for each part,
 * and "end". With `only_uncapturable`, just what a copy of the host's files would not give again.
 */
void inventory_write(const struct inventory *inventory, bool only_uncapturable, struct buffer *out);
/* Takes one line, and changes it. What a newer ibtop added, or a login script said, is ignored. */
bool inventory_read_line(struct inventory *inventory, char *line, struct error *error);

#endif
