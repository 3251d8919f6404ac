// SPDX-License-Identifier: GPL-2.0-or-later
/* Fixed-size strings: copying, ordering, and making foreign text harmless. */
#ifndef IBTOP_BASE_TEXT_H
#define IBTOP_BASE_TEXT_H

#include "base/compiler.h"

#include <stdbool.h>

/* Both cut what doesn't fit, always terminate, and return `out`. */
char *text_copy(char *out, size_t size, const char *text);
char *text_format(char *out, size_t size, const char *format, ...) PRINTF_LIKE(3);
/* Cuts white space from both ends, in place. */
char *text_trim(char *text);
bool text_starts_with(const char *text, const char *prefix);
/* Natural order: mlx5_2 before mlx5_10, node009 before node010. */
int text_compare(const char *left, const char *right);
/* The same for qsort over an array of strings. */
int text_compare_items(const void *left, const void *right);

/* In place: control characters, direction overrides and invalid UTF-8 become '?'. */
char *text_make_safe(char *text);
/* The same, and white space becomes '_', so that the text stays one field. */
char *text_make_word(char *text);

/* Finds the known word nearest to a mistyped one: offer each in turn, then read `best`. */
struct text_nearest {
    const char *word;
    const char *best;
    size_t distance;
};

void text_nearest_offer(struct text_nearest *nearest, const char *candidate);

#endif
