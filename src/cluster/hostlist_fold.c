// SPDX-License-Identifier: GPL-2.0-or-later
/* Names back into ranges. */
#include "cluster/hostlist.h"

#include "base/text.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum {
    NUMBERS_TRIED = 4,
    FOLDED_DIGITS_MAX = 18
};

/* A name, cut around one of its numbers. */
struct cut {
    const char *name, *suffix;
    int stem, digits; /* lengths; no digits if it has no such number */
    uint64_t number;
};

static struct cut cut_name(const char *name, unsigned numbers_after)
{
    const size_t length = strlen(name);
    for (size_t end = length; end; end--) {
        size_t start = end;
        while (start && isdigit((unsigned char)name[start - 1]))
            start--;
        if (start == end)
            continue;
        if (!numbers_after-- && end - start <= FOLDED_DIGITS_MAX)
            return (struct cut){name, name + end, (int)start, (int)(end - start),
                                strtoull(name + start, NULL, 10)};
        end = start + 1;
    }
    return (struct cut){.name = name, .suffix = "", .stem = (int)length};
}

static int compare_families(const struct cut *a, const struct cut *b)
{
    const int order = strncmp(a->name, b->name, (size_t)(a->stem < b->stem ? a->stem : b->stem));
    if (order || a->stem != b->stem)
        return order ? order : a->stem - b->stem;
    return !a->digits != !b->digits ? a->digits - b->digits : strcmp(a->suffix, b->suffix);
}

static int compare_cuts(const void *left, const void *right)
{
    const struct cut *a = left, *b = right;
    const int order = compare_families(a, b);
    if (order || a->digits != b->digits)
        return order ? order : a->digits - b->digits;
    return (a->number > b->number) - (a->number < b->number);
}

/* Whether the range that starts at `first` would spell `next` as its name does. */
static bool continues(const struct cut *first, const struct cut *next)
{
    return next->number == next[-1].number + 1 &&
           (next->digits == first->digits || next->name[next->stem] != '0');
}

static void add_family(const struct cut *cuts, size_t count, struct buffer *out)
{
    buffer_format(out, "%.*s[", cuts->stem, cuts->name);
    for (size_t i = 0, end = 1; i < count; i = end++) {
        while (end < count && continues(&cuts[i], &cuts[end]))
            end++;
        buffer_format(out, "%s%0*" PRIu64, i ? "," : "", cuts[i].digits, cuts[i].number);
        if (end - i > 1)
            buffer_format(out, "-%0*" PRIu64, cuts[i].digits, cuts[end - 1].number);
    }
    buffer_format(out, "]%s", cuts->suffix);
}

static void fold_cuts(struct cut *cuts, size_t count, struct buffer *out)
{
    qsort(cuts, count, sizeof(*cuts), compare_cuts);
    for (size_t i = 0, end = 1; i < count; i = end++) {
        while (end < count && cuts[i].digits && compare_families(&cuts[i], &cuts[end]) == 0)
            end++;
        buffer_join(out, ",", end - i > 1 ? "" : cuts[i].name);
        if (end - i > 1)
            add_family(&cuts[i], end - i, out);
    }
}

/* The number that counts the hosts may not be the last one, as in gpu01-ib0. */
void hostlist_fold(char *const *names, size_t count, struct buffer *out)
{
    if (!count)
        return;
    struct cut *cuts = memory_new(count, sizeof(*cuts));
    struct buffer shortest = {0};
    for (unsigned after = 0; after < NUMBERS_TRIED; after++) {
        struct buffer folded = {0};
        for (size_t i = 0; i < count; i++)
            cuts[i] = cut_name(names[i], after);
        fold_cuts(cuts, count, &folded);
        if (!after || (folded.length < shortest.length && strchr(buffer_text(&folded), '['))) {
            buffer_truncate(&shortest, 0);
            buffer_add(&shortest, buffer_text(&folded));
        }
        buffer_free(&folded);
    }
    buffer_add(out, buffer_text(&shortest));
    buffer_free(&shortest);
    free(cuts);
}
