// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The files that one run writes: the one that its pattern names at each moment, or a spill file
 * while that is locked. Each starts with a copy of the sample before, so no interval is lost.
 */
#ifndef IBTOP_RECORD_ARCHIVE_H
#define IBTOP_RECORD_ARCHIVE_H

#include "record/run_writer.h"

#include <limits.h>

/* Zeroed, with `pattern` and `facts` set, it is ready. */
struct archive {
    const char *pattern;
    struct run_facts facts;
    char warning[PATH_MAX + 200]; /* for the user, or "" */
    char path[PATH_MAX];
    unsigned spill; /* which of that path's files is open */
    struct database *database;
    struct run_writer *writer;
    struct sample previous;
    bool has_spilled;
};

/* Finds out, without waiting for a lock, whether the file for that time could be written. */
bool archive_try(const char *pattern, int64_t wall_ns, struct error *error);
/* Commits the samples. It keeps the last one, and leaves an older one in its place. */
bool archive_write(struct archive *archive, struct sample *samples, size_t count,
                   struct error *error);
void archive_close(struct archive *archive);

#endif
