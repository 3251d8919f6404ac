// SPDX-License-Identifier: GPL-2.0-or-later
/* Text that grows. A zeroed buffer is empty. */
#ifndef IBTOP_BASE_BUFFER_H
#define IBTOP_BASE_BUFFER_H

#include "base/compiler.h"

#include <stdarg.h>
#include <stdint.h>

struct buffer {
    char *data;
    size_t length, capacity;
};

/* Always a string; valid until the next change. */
const char *buffer_text(const struct buffer *buffer);
void buffer_add(struct buffer *buffer, const char *text);
void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length);
void buffer_add_char(struct buffer *buffer, char character);
void buffer_add_spaces(struct buffer *buffer, size_t count);
void buffer_add_indented(struct buffer *buffer, size_t spaces, const char *bytes, size_t length);
void buffer_format(struct buffer *buffer, const char *format, ...) PRINTF_LIKE(2);
void buffer_format_list(struct buffer *buffer, const char *format, va_list arguments);
/* Adds `separator` unless the buffer is empty, then `text`. */
void buffer_join(struct buffer *buffer, const char *separator, const char *text);
/* Adds `text` as one word of a POSIX shell. */
void buffer_add_quoted(struct buffer *buffer, const char *text);
void buffer_truncate(struct buffer *buffer, size_t length);
void buffer_drop_front(struct buffer *buffer, size_t length);
void buffer_free(struct buffer *buffer);

#endif
