// SPDX-License-Identifier: GPL-2.0-or-later
/* An error on its way up to main: one sentence with the thing, the cause and the remedy. */
#ifndef IBTOP_BASE_ERROR_H
#define IBTOP_BASE_ERROR_H

#include "base/compiler.h"

#include <stdbool.h>

struct error {
    char text[1024];
    bool usage; /* the command line is at fault */
};

/* All return false, so that a caller can `return error_set(...)`. */
bool error_set(struct error *error, const char *format, ...) PRINTF_LIKE(2);
bool error_usage(struct error *error, const char *format, ...) PRINTF_LIKE(2);
/* Puts "CONTEXT: " in front of the text. */
bool error_prefix(struct error *error, const char *format, ...) PRINTF_LIKE(2);
/* For a feature that this build left out. */
bool error_needs_library(struct error *error, const char *feature, const char *library);

#endif
