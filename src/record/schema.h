// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Version 1 of a recording, as docs/recording.md describes it. Files in this form must open in
 * every later release: add to it, or raise RECORDING_VERSION and keep this reader.
 */
#ifndef IBTOP_RECORD_SCHEMA_H
#define IBTOP_RECORD_SCHEMA_H

#include "model/sample.h"
#include "record/database.h"

enum {
    /* Each block of this many samples can be read without the ones before it. */
    BLOCK_SAMPLES = 64,
    LAYOUT_FIELDS_MAX = 4096
};

enum field_kind {
    FIELD_COUNTER,
    FIELD_LEVEL,
    FIELD_RATE,
    FIELD_DRIVER,
    FIELD_KIND_COUNT
};

extern const char *const field_kind_names[FIELD_KIND_COUNT];

/* What a run says of itself. */
struct run_facts {
    char host[72], boot_id[40], kernel[72];
    int64_t started_ns; /* the same in each file that the run wrote to */
    int64_t interval_ns, burst_ns;
};

/* In a locked database that may be empty. */
void schema_ensure(struct database *database);
/* Which of a reading's four columns holds a field, or -1. `taken` starts at 0 for each layout. */
int schema_column_of(const struct datum *datum, enum field_kind kind, unsigned *taken);

#endif
