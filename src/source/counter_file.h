// SPDX-License-Identifier: GPL-2.0-or-later
/* A sysfs counter that is read again and again: kept open, and left alone for a while if it fails.
 */
#ifndef IBTOP_SOURCE_COUNTER_FILE_H
#define IBTOP_SOURCE_COUNTER_FILE_H

#include "model/rate.h"
#include "source/backoff.h"
#include "source/sysfs.h"

struct counter_file {
    char *path; /* NULL if there is no such file */
    int fd;     /* -1 unless it is kept open */
    int cause;  /* the errno of the last read, or 0 */
    struct backoff backoff;
};

void counter_file_init(struct counter_file *file, const char *folder, const char *name);
void counter_file_free(struct counter_file *file);
enum value_status counter_file_read(struct counter_file *file, const struct sysroot *root,
                                    int64_t now_ns, uint64_t *value);
/* For a file that holds no counter: every call reads it. "" on failure, with errno set. */
bool counter_file_read_text(struct counter_file *file, const struct sysroot *root, char *out,
                            size_t size);
/* Why the last read failed, and the remedy. The text is the same for each port. */
const char *counter_file_explain(const struct counter_file *file);
/* Whether a descriptor may stay open, which leaves enough of them for everything else. */
bool descriptor_is_affordable(int fd);

#endif
