// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Small files under /sys and /proc, or under the tree that --sysroot names. Paths are printf
 * formats that start with "/". On failure errno is the cause, and EILSEQ means "not a number".
 */
#ifndef IBTOP_SOURCE_SYSFS_H
#define IBTOP_SOURCE_SYSFS_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

struct sysroot {
    const char *path; /* "" for this host */
    /* If set, told of each path before it is used, without the root in front. */
    void (*observe)(void *context, const char *path);
    void *context;
};

/* Whether the files are this host's, so that its devices, sockets and libraries may be used too. */
bool sysroot_is_live(const struct sysroot *root);

/* Returns the descriptor, or -1. */
int sysfs_open(const struct sysroot *root, const char *format, ...) PRINTF_LIKE(2);
bool sysfs_exists(const struct sysroot *root, const char *format, ...) PRINTF_LIKE(2);
/* The file's first `size` - 1 bytes without white space at their end; "" on failure. */
bool sysfs_read(const struct sysroot *root, char *out, size_t size, const char *format, ...)
    PRINTF_LIKE(4);
/* Decimal, or hexadecimal after "0x". */
bool sysfs_read_u64(const struct sysroot *root, uint64_t *value, const char *format, ...)
    PRINTF_LIKE(3);
/* The last part of a link's target; "" on failure. */
bool sysfs_read_link(const struct sysroot *root, char *out, size_t size, const char *format, ...)
    PRINTF_LIKE(4);
/* The path with every link followed, without the root in front; "" on failure. */
bool sysfs_resolve(const struct sysroot *root, char *out, size_t size, const char *format, ...)
    PRINTF_LIKE(4);
/* Adds a folder's entries to `names` in natural order, without those that start with a dot. */
bool sysfs_list(const struct sysroot *root, struct strings *names, const char *format, ...)
    PRINTF_LIKE(3);

/* Reads an open file again from its start: one system call. */
bool sysfs_reread(int fd, char *out, size_t size);

#endif
