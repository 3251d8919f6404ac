// SPDX-License-Identifier: GPL-2.0-or-later
/* Allocation and growable arrays. Inputs have stated limits, so running out of memory aborts. */
#ifndef IBTOP_BASE_MEMORY_H
#define IBTOP_BASE_MEMORY_H

#include "base/compiler.h"

#include <stdlib.h>

#define NEVER_NULL __attribute__((returns_nonnull))

/* Zeroed. */
void *memory_new(size_t count, size_t size) NEVER_NULL;
void *memory_resize(void *block, size_t count, size_t size) NEVER_NULL;
char *memory_copy_text(const char *text) NEVER_NULL;
char *memory_format(const char *format, ...) PRINTF_LIKE(1) NEVER_NULL;

/* Returns `items`, moved if need be, with room for one more than `count`. */
static inline void *memory_grow(void *items, size_t count, size_t *capacity, size_t size)
{
    if (items && count < *capacity)
        return items;
    *capacity = count + count / 2 + 8;
    return memory_resize(items, *capacity, size);
}

/* A zeroed vector is empty. To name one: struct ids { VECTOR_OF(uint32_t); }. */
#define VECTOR_OF(type)                                                                            \
    type *items;                                                                                   \
    size_t count, capacity
#define VECTOR(type)                                                                               \
    struct {                                                                                       \
        VECTOR_OF(type);                                                                           \
    }
#define VECTOR_PUSH(vector, ...)                                                                   \
    ((vector)->items = memory_grow((vector)->items, (vector)->count, &(vector)->capacity,          \
                                   sizeof(*(vector)->items)),                                      \
     (vector)->items[(vector)->count] = (__VA_ARGS__), (void)(vector)->count++)
/* `item` points at each element in turn. */
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is declared here
#define VECTOR_EACH(item, vector)                                                                  \
    for (__typeof__(&*(vector)->items) item = (vector)->items;                                     \
         (item) && (item) < (vector)->items + (vector)->count; (item)++)
// NOLINTEND(bugprone-macro-parentheses)
#define VECTOR_SORT(vector, compare)                                                               \
    ((vector)->count > 1                                                                           \
         ? qsort((vector)->items, (vector)->count, sizeof(*(vector)->items), compare)              \
         : (void)0)
#define VECTOR_FREE(vector)                                                                        \
    (free((vector)->items), (vector)->items = NULL,                                                \
     (void)((vector)->count = (vector)->capacity = 0))

/* Strings that the list owns. */
struct strings {
    VECTOR_OF(char *);
};

void strings_add(struct strings *strings, const char *text);
void strings_free(struct strings *strings);

#endif
