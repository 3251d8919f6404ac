// SPDX-License-Identifier: GPL-2.0-or-later
/* Small compile-time helpers. */
#ifndef IBTOP_BASE_COMPILER_H
#define IBTOP_BASE_COMPILER_H

#include <stddef.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))
/* The struct that holds `pointer` as its `member`. */
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

#endif
