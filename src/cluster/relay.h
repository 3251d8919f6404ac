// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A host's samples as JSON lines; docs/cluster.md has the format. What seldom changes in a reading
 * is sent once, as a numbered form, and each line then has only times and raw values.
 */
#ifndef IBTOP_CLUSTER_RELAY_H
#define IBTOP_CLUSTER_RELAY_H

#include "base/buffer.h"
#include "base/map.h"
#include "model/sample.h"

enum {
    RELAY_FORMS_MAX = 1 << 13,
    RELAY_VALUES_MAX = 1 << 10, /* in one reading */
    RELAY_SKEW_SIZE = 24
};

/* A reading as it was last sent. */
struct relay_form {
    size_t number;
    const struct subject *subject;
    struct link link;
    uint32_t epoch;
    char *problem;
    VECTOR(struct datum) data; /* METRIC_COUNT stands for a metric that this version lacks */
    VECTOR(struct driver_datum) driver_data;
    bool has_values; /* a reader has had them all once */
};

/* A zeroed writer is ready. */
struct relay_writer {
    struct map forms;
    struct json_t *processes;
};

/* Zeroed, with `host` set, it is ready. */
struct relay_reader {
    const char *host;
    uint32_t first_epoch; /* added to each epoch; change it when the host's ibtop starts again */
    char skew[RELAY_SKEW_SIZE];
    VECTOR(struct relay_form) forms;
    bool has_processes;
    struct processes processes; /* the latest list */
};

/* The host's two clocks as it sent a line. */
struct relay_time {
    int64_t now_ns, wall_ns;
};

/* Frees what a form holds, and zeroes it. */
void relay_form_clear(struct relay_form *form);

/* The line, for json_decref. Each line that is made must be sent, since the next builds on it. */
struct json_t *relay_write(struct relay_writer *writer, const struct sample *sample,
                           struct relay_time time);
void relay_writer_free(struct relay_writer *writer);

/* Adds the line's readings and notes to `sample`, with subjects named HOST/NAME. */
bool relay_read(struct relay_reader *reader, const char *line, struct sample *sample,
                struct relay_time *time, struct error *error);
/* Sets FACT_CLOCK_SKEW on the host's subjects, from the next line on. */
void relay_reader_set_skew(struct relay_reader *reader, const char *skew);
void relay_reader_free(struct relay_reader *reader);

#endif
