// SPDX-License-Identifier: GPL-2.0-or-later
/* One run's samples. They are read a batch at a time, and no lock is held between two batches. */
#ifndef IBTOP_RECORD_RUN_READER_H
#define IBTOP_RECORD_RUN_READER_H

#include "record/catalog.h"
#include "record/history.h"

struct run_reader;

/* It starts with a baseline, and then the first sample from `from_ns`. */
struct run_reader *run_reader_new(struct history *history, struct database *database,
                                  const struct run *run, bool names_host, int64_t from_ns);
/* The next sample, or NULL at the end. It lasts until the first peek after it is skipped. */
struct sample *run_reader_peek(struct run_reader *reader);
void run_reader_skip(struct run_reader *reader);
bool run_reader_has_subject(const struct run_reader *reader, const char *name);
void run_reader_free(struct run_reader *reader);

#endif
