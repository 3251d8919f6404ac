// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing a whole file that isn't there yet, so that nothing is ever overwritten. */
#ifndef IBTOP_SOURCE_NEW_FILE_H
#define IBTOP_SOURCE_NEW_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* On failure errno is the cause. */
bool new_file_write(const char *path, const char *bytes, size_t length);

#endif
