// SPDX-License-Identifier: GPL-2.0-or-later
/* A text table whose columns are as wide as their widest cell. */
#ifndef IBTOP_BASE_TABLE_H
#define IBTOP_BASE_TABLE_H

#include "base/buffer.h"
#include "base/memory.h"

/* Zeroed, with `alignment` set, it is ready. */
struct table {
    const char *alignment; /* an 'l' or 'r' for each column */
    struct strings cells;
};

/* Adds the next cell, made safe for a terminal; an empty one shows as "-". */
void table_add(struct table *table, const char *format, ...) PRINTF_LIKE(2);
/* Adds the table to `out` and empties it. */
void table_render(struct table *table, struct buffer *out);

#endif
