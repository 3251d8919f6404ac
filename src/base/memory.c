// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/memory.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void *checked(void *block)
{
    if (!block) {
        fputs("ibtop: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_new(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    return checked(reallocarray(block, count ? count : 1, size));
}

char *memory_copy_text(const char *text)
{
    return checked(strdup(text));
}

char *memory_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}

void strings_add(struct strings *strings, const char *text)
{
    VECTOR_PUSH(strings, memory_copy_text(text));
}

void strings_free(struct strings *strings)
{
    VECTOR_EACH (text, strings)
        free(*text);
    VECTOR_FREE(strings);
}
