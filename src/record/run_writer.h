// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns one run's samples into rows. Its caller holds the lock, and checks the database afterwards.
 */
#ifndef IBTOP_RECORD_RUN_WRITER_H
#define IBTOP_RECORD_RUN_WRITER_H

#include "record/schema.h"

struct run_writer;

struct run_writer *run_writer_new(struct database *database, const struct run_facts *facts);
void run_writer_add(struct run_writer *writer, const struct sample *sample);
bool run_writer_is_empty(const struct run_writer *writer);
/* Before each commit. */
void run_writer_update(struct run_writer *writer);
/* NULL is allowed. */
void run_writer_free(struct run_writer *writer);

#endif
