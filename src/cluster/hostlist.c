// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/hostlist.h"

#include "base/number.h"
#include "base/text.h"

#include <inttypes.h>
#include <string.h>

enum {
    RANGE_DIGITS_MAX = 18
};

static const char separators[] = ",; \t\r\n";
static const char name_characters[] =
    "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-";

struct expansion {
    struct hostlist *list;
    struct buffer name;
    size_t made; /* repeats too, so that they can't take for ever */
    struct error *error;
};

bool hostlist_find(const struct hostlist *list, const char *name, size_t *index)
{
    const size_t *place = map_get(&list->places, name);
    if (place)
        *index = *place;
    return place != NULL;
}

static bool add_name(struct expansion *expansion)
{
    struct hostlist *list = expansion->list;
    const char *name = buffer_text(&expansion->name);
    const bool is_new = !map_get(&list->places, name);
    if (*name == '-' || *name == '.')
        return error_set(expansion->error, "a host's name can't start with '%c'", *name);
    if (list->names.count + is_new > HOSTS_MAX || ++expansion->made > 4 * HOSTS_MAX)
        return error_set(expansion->error, "more than %d hosts; take them in parts", HOSTS_MAX);
    if (is_new) {
        size_t *place = memory_new(1, sizeof(*place));
        *place = list->names.count;
        map_put(&list->places, name, place);
        strings_add(&list->names, name);
    }
    return true;
}

static bool scan_bound(const char **cursor, uint64_t *value, int *digits)
{
    const char *start = *cursor + strspn(*cursor, " "), *end = start;
    if (!number_scan_u64(&end, value) || end - start > RANGE_DIGITS_MAX)
        return false;
    *digits = (int)(end - start);
    *cursor = end + strspn(end, " ");
    return true;
}

static bool expand(struct expansion *expansion, const char *pattern);

/* `at` follows a '['. */
static bool expand_ranges(struct expansion *expansion, const char *at)
{
    const char *end = strchr(at, ']');
    const size_t stem = expansion->name.length;
    if (!end)
        return error_set(expansion->error, "its '[' has no ']'");
    do {
        uint64_t first = 0, last = 0;
        int width = 0, last_width = 0;
        bool valid = scan_bound(&at, &first, &width);
        last = first;
        if (valid && *at == '-') {
            at++;
            valid = scan_bound(&at, &last, &last_width);
        }
        if (!valid || (*at != ',' && at != end))
            return error_set(expansion->error, "write numbers in the brackets, as in [01-08,12]");
        if (last < first)
            return error_set(expansion->error, "the range %" PRIu64 "-%" PRIu64 " runs backwards",
                             first, last);
        for (uint64_t number = first; number <= last; number++) {
            buffer_truncate(&expansion->name, stem);
            buffer_format(&expansion->name, "%0*" PRIu64, width, number);
            if (!expand(expansion, end + 1))
                return false;
        }
    } while (*at++ == ',');
    return true;
}

static bool expand(struct expansion *expansion, const char *pattern)
{
    const size_t plain = strspn(pattern, name_characters);
    buffer_add_bytes(&expansion->name, pattern, plain);
    if (expansion->name.length > HOST_NAME_LENGTH_MAX)
        return error_set(expansion->error, "a host's name can have %d characters",
                         HOST_NAME_LENGTH_MAX);
    if (pattern[plain] == '[')
        return expand_ranges(expansion, pattern + plain + 1);
    if (pattern[plain] == '@')
        return error_set(expansion->error, "give the user in ~/.ssh/config, and @FILE by itself");
    if (pattern[plain])
        return error_set(expansion->error, "a host's name has only letters, digits, '.', '_' and "
                                           "'-'; write a range as gpu[01-64]");
    return add_name(expansion);
}

static size_t term_length(const char *text)
{
    size_t length = 0;
    for (bool inside = false; text[length] && (inside || !strchr(separators, text[length]));
         length++)
        inside = text[length] == '[' || (inside && text[length] != ']');
    return length;
}

bool hostlist_parse(struct hostlist *list, const char *text, struct error *error)
{
    struct expansion expansion = {.list = list, .error = error};
    struct buffer term = {0};
    bool parsed = true;
    for (text += strspn(text, separators); parsed && *text; text += strspn(text, separators)) {
        buffer_truncate(&term, 0);
        buffer_add_bytes(&term, text, term_length(text));
        text += term.length;
        buffer_truncate(&expansion.name, 0);
        parsed = expand(&expansion, term.data) || error_prefix(error, "'%.60s'", term.data);
    }
    buffer_free(&term);
    buffer_free(&expansion.name);
    return parsed && (expansion.made || error_set(error, "it names no host"));
}

void hostlist_free(struct hostlist *list)
{
    strings_free(&list->names);
    map_free(&list->places, free);
    *list = (struct hostlist){0};
}
