// SPDX-License-Identifier: GPL-2.0-or-later
/* Splits what a descriptor gives into lines, without their CR, LF or byte-order mark. */
#ifndef IBTOP_BASE_LINES_H
#define IBTOP_BASE_LINES_H

#include "base/buffer.h"

#include <stdbool.h>
#include <sys/types.h>

enum {
    LINE_LENGTH_MAX = 1 << 16,
    TYPED_FILE_BYTES_MAX = 64 << 20
};

/* Zeroed, with `fd` set, it is ready. */
struct lines {
    int fd;
    bool is_typed;   /* set it for a file that people write: it fails past TYPED_FILE_BYTES_MAX */
    size_t number;   /* of the line last returned, from 1 */
    bool overlong;   /* that line was cut at LINE_LENGTH_MAX */
    bool binary;     /* it holds a NUL: UTF-16, or not text */
    bool unfinished; /* the input ended inside it */
    bool ended;      /* at the end of the input */
    int failure;     /* the errno that ended it, or 0 */
    struct buffer held;
    size_t start, bytes_read;
    bool skipping;
};

/* One read. Returns the bytes read, 0 at the end, or -1 if it would block. */
ssize_t lines_fill(struct lines *lines);
/* The next line already read, or NULL. The caller may change it; it lasts until the next fill. */
char *lines_take(struct lines *lines);
/* The next line, reading as needed; NULL at the end. */
char *lines_next(struct lines *lines);
/* `failure` in words. */
const char *lines_explain(const struct lines *lines);
/* Leaves the descriptor open. */
void lines_free(struct lines *lines);

#endif
