// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/buffer.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

/* Lengthens the text by `length` bytes and returns where they go. */
static inline char *extend(struct buffer *buffer, size_t length)
{
    const size_t start = buffer->length;
    buffer->length += length;
    if (buffer->length >= buffer->capacity) {
        buffer->capacity = buffer->length + buffer->length / 2 + 64;
        buffer->data = memory_resize(buffer->data, buffer->capacity, 1);
    }
    buffer->data[buffer->length] = '\0';
    return buffer->data + start;
}

const char *buffer_text(const struct buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void buffer_add(struct buffer *buffer, const char *text)
{
    buffer_add_bytes(buffer, text, strlen(text));
}

void buffer_add_bytes(struct buffer *buffer, const char *bytes, size_t length)
{
    memcpy(extend(buffer, length), bytes, length);
}

void buffer_add_char(struct buffer *buffer, char character)
{
    *extend(buffer, 1) = character;
}

void buffer_add_spaces(struct buffer *buffer, size_t count)
{
    memset(extend(buffer, count), ' ', count);
}

void buffer_add_indented(struct buffer *buffer, size_t spaces, const char *bytes, size_t length)
{
    char *at = extend(buffer, spaces + length);
    memset(at, ' ', spaces);
    memcpy(at + spaces, bytes, length);
}

void buffer_format_list(struct buffer *buffer, const char *format, va_list arguments)
{
    char small[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(small, sizeof(small), format, arguments);
    if (length >= (int)sizeof(small))
        vsnprintf(extend(buffer, (size_t)length), (size_t)length + 1, format, again);
    else if (length > 0)
        buffer_add_bytes(buffer, small, (size_t)length);
    va_end(again);
}

void buffer_format(struct buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(buffer, format, arguments);
    va_end(arguments);
}

void buffer_join(struct buffer *buffer, const char *separator, const char *text)
{
    if (buffer->length)
        buffer_add(buffer, separator);
    buffer_add(buffer, text);
}

void buffer_add_quoted(struct buffer *buffer, const char *text)
{
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:,+@";
    if (*text && !text[strspn(text, plain)]) {
        buffer_add(buffer, text);
        return;
    }
    buffer_add_char(buffer, '\'');
    for (; *text; text++) {
        if (*text == '\'')
            buffer_add(buffer, "'\\''");
        else
            buffer_add_char(buffer, *text);
    }
    buffer_add_char(buffer, '\'');
}

void buffer_truncate(struct buffer *buffer, size_t length)
{
    if (length < buffer->length) {
        buffer->length = length;
        buffer->data[length] = '\0';
    }
}

void buffer_drop_front(struct buffer *buffer, size_t length)
{
    if (!length)
        return;
    memmove(buffer->data, buffer->data + length, buffer->length - length);
    buffer_truncate(buffer, buffer->length - length);
}

void buffer_free(struct buffer *buffer)
{
    free(buffer->data);
    *buffer = (struct buffer){0};
}
