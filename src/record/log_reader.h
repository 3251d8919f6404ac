// SPDX-License-Identifier: GPL-2.0-or-later
/* A log's rows, each with its date. It counts and reports the lines that it can't read. */
#ifndef IBTOP_RECORD_LOG_READER_H
#define IBTOP_RECORD_LOG_READER_H

#include "base/lines.h"
#include "record/history.h"
#include "record/log_line.h"

/* All that reading on from the start of a line depends on. */
struct log_place {
    off_t offset;
    size_t line;
    int64_t wall_ns;  /* of the last row; before the first, the earliest time that it can have */
    int64_t clock_ns; /* that row's time as written */
    struct log_layout layout;
};

/* Zeroed, with the first four set, it is ready. */
struct log_reader {
    char *name; /* its own */
    struct history *history;
    struct lines lines;
    struct log_place place;
    bool may_wait; /* otherwise it blocks */
    bool is_quiet; /* nothing is counted or reported */
    bool has_rows;
    bool after_header; /* since the caller last cleared it */
    size_t checked_line, bad_lines, told_lines, first_bad_line;
    char first_problem[sizeof(((struct log_row *)NULL)->problem)];
    struct log_row row;
    VECTOR(struct log_place) marks; /* every so many lines, from the first */
};

/* HISTORY_SAMPLE stands for a row; `place.wall_ns` is its time. */
enum history_result log_reader_next(struct log_reader *reader);
/* In a file: goes back to well before that time. */
void log_reader_rewind(struct log_reader *reader, int64_t wall_ns);
/* Reads a whole file to find its last time and to date its rows, and goes back to its start. */
void log_reader_survey(struct log_reader *reader, int64_t modified_ns, bool needs_marks);
/* Says how many lines were bad, and closes the descriptor. */
void log_reader_close(struct log_reader *reader);

#endif
