// SPDX-License-Identifier: GPL-2.0-or-later
/* Making files and folders that aren't there yet, so that nothing is ever overwritten. */
#ifndef IBTOP_SOURCE_NEW_FILE_H
#define IBTOP_SOURCE_NEW_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* On failure errno is the cause. */
bool new_file_write(const char *path, const char *bytes, size_t length);
/*
 * Makes PARENT/STEM_YYYYMMDD_HHMMSS and the folders above it, with _2, _3 and so on added if that
 * exists: an empty file with `ending`, or a folder if that is NULL. Returns its path, which the
 * caller frees, or NULL with errno set.
 */
char *new_file_make_dated(const char *parent, const char *stem, const char *ending);

#endif
