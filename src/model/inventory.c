// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/inventory.h"

#include "base/number.h"
#include "base/text.h"

#include <stdio.h>
#include <string.h>

#define HEADING "ibtop-facts"
#define FORMAT_VERSION "1"

const char *const part_kind_names[] = {"host", "port",   "netdev", "adapter",
                                       "gpu",  "bridge", "log",    "command"};

struct part *inventory_find(const struct inventory *inventory, enum part_kind kind,
                            const char *name)
{
    return map_get(&inventory->by_name[kind], name);
}

static char *copy_safely(const char *text)
{
    char cut[TRAIT_TEXT_SIZE];
    return memory_copy_text(text_make_safe(text_copy(cut, sizeof(cut), text)));
}

struct part *inventory_part(struct inventory *inventory, enum part_kind kind, const char *name)
{
    struct part *part = inventory_find(inventory, kind, name);
    if (part)
        return part;
    part = memory_new(1, sizeof(*part));
    part->kind = kind;
    part->name = copy_safely(name);
    VECTOR_PUSH(&inventory->parts[kind], part);
    map_put(&inventory->by_name[kind], name, part);
    inventory->count++;
    return part;
}

const struct part *inventory_host(const struct inventory *inventory)
{
    static char name[] = "host";
    static const struct part nothing = {.name = name};
    return inventory->parts[PART_HOST].count ? *inventory->parts[PART_HOST].items : &nothing;
}

static void free_part(void *block)
{
    struct part *part = block;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (part->values[trait])
            free(part->values[trait]);
    free(part->name);
    free(part);
}

void inventory_free(struct inventory *inventory)
{
    for (enum part_kind kind = 0; kind < PART_KIND_COUNT; kind++) {
        map_free(&inventory->by_name[kind], free_part);
        VECTOR_FREE(&inventory->parts[kind]);
    }
    *inventory = (struct inventory){0};
}

void part_set(struct part *part, enum trait trait, const char *text)
{
    char *copy = copy_safely(text);
    free(part->values[trait]);
    part->values[trait] = copy;
    part->unread[trait] = false;
}

void part_set_number(struct part *part, enum trait trait, uint64_t number)
{
    char text[NUMBER_TEXT_SIZE];
    number_format_u64(text, number);
    part_set(part, trait, text);
}

void part_set_unread(struct part *part, enum trait trait, const char *format, ...)
{
    char text[TRAIT_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof(text), format, arguments);
    va_end(arguments);
    part_set(part, trait, text);
    part->unread[trait] = true;
}

bool part_knows(const struct part *part, enum trait trait)
{
    return part->values[trait] && !part->unread[trait];
}

const char *part_text(const struct part *part, enum trait trait)
{
    return part_knows(part, trait) ? part->values[trait] : "";
}

uint64_t part_number(const struct part *part, enum trait trait)
{
    uint64_t number = 0;
    return number_parse_u64(part_text(part, trait), &number) ? number : 0;
}

bool part_is(const struct part *part, enum trait trait, const char *text)
{
    return part_knows(part, trait) && strcmp(part->values[trait], text) == 0;
}

static void write_part(const struct part *part, bool only_uncapturable, struct buffer *out)
{
    const size_t start = out->length;
    buffer_format(out, "%s\t%s", part_kind_names[part->kind], part->name);
    const size_t bare = out->length;
    for (enum trait trait = 0; trait < TRAIT_COUNT; trait++)
        if (part->values[trait] &&
            (!only_uncapturable || trait_specs[trait].is_live || part->unread[trait]))
            buffer_format(out, "\t%s%c%s", trait_specs[trait].name, part->unread[trait] ? '?' : '=',
                          part->values[trait]);
    if (only_uncapturable && out->length == bare)
        buffer_truncate(out, start);
    else
        buffer_add_char(out, '\n');
}

void inventory_write(const struct inventory *inventory, bool only_uncapturable, struct buffer *out)
{
    buffer_add(out, HEADING "\t" FORMAT_VERSION "\n");
    for (enum part_kind kind = 0; kind < PART_KIND_COUNT; kind++)
        VECTOR_EACH (part, &inventory->parts[kind])
            write_part(*part, only_uncapturable, out);
    buffer_add(out, "end\n");
}

/* Traits are written in order, so the search starts at the one before. */
static enum trait read_trait(struct part *part, char *field, enum trait before)
{
    char *mark = field + strcspn(field, "=?");
    const char sign = *mark;
    *mark = '\0';
    for (size_t i = 0; sign && i < TRAIT_COUNT; i++) {
        const enum trait trait = (enum trait)((before + i) % TRAIT_COUNT);
        if (strcmp(trait_specs[trait].name, field) == 0) {
            part_set(part, trait, mark + 1);
            part->unread[trait] = sign == '?';
            return trait;
        }
    }
    return before;
}

bool inventory_read_line(struct inventory *inventory, char *line, struct error *error)
{
    const char *word = strsep(&line, "\t"), *name = strsep(&line, "\t");
    enum part_kind kind = 0;
    if (name && strcmp(word, HEADING) == 0) {
        inventory->has_begun = strcmp(name, FORMAT_VERSION) == 0;
        return inventory->has_begun ||
               error_set(error, "the facts are in format %.20s; use one version of ibtop", name);
    }
    inventory->is_complete |= inventory->has_begun && strcmp(word, "end") == 0;
    while (kind < PART_KIND_COUNT && strcmp(part_kind_names[kind], word) != 0)
        kind++;
    if (!name || kind == PART_KIND_COUNT || !inventory->has_begun || inventory->is_complete)
        return true;
    if (inventory->count >= PART_COUNT_MAX)
        return error_set(error, "the facts name more than %d parts", PART_COUNT_MAX);
    struct part *part = inventory_part(inventory, kind, name);
    for (enum trait trait = 0; line;)
        trait = read_trait(part, strsep(&line, "\t"), trait);
    return true;
}
