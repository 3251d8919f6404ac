// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static void fill(struct error *error, bool usage, const char *format, va_list arguments)
{
    vsnprintf(error->text, sizeof(error->text), format, arguments);
    error->usage = usage;
}

bool error_set(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fill(error, false, format, arguments);
    va_end(arguments);
    return false;
}

bool error_usage(struct error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fill(error, true, format, arguments);
    va_end(arguments);
    return false;
}

bool error_prefix(struct error *error, const char *format, ...)
{
    const struct error cause = *error;
    struct error context;
    va_list arguments;
    va_start(arguments, format);
    fill(&context, false, format, arguments);
    va_end(arguments);
    error_set(error, "%s: %s", context.text, cause.text);
    error->usage = cause.usage;
    return false;
}

bool error_needs_library(struct error *error, const char *feature, const char *library)
{
    return error_set(error,
                     "%s needs %s, which this build of ibtop lacks; install its development "
                     "package and build again",
                     feature, library);
}
