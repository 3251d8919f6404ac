// SPDX-License-Identifier: GPL-2.0-or-later
/* One line of a log: of the text stream, of the script that it replaces, or of JSON. */
#ifndef IBTOP_RECORD_LOG_LINE_H
#define IBTOP_RECORD_LOG_LINE_H

#include "model/sample.h"
#include "record/moment.h"

enum log_line {
    LOG_ROW,
    LOG_HEADER,
    LOG_OTHER, /* empty, a summary or a message */
    LOG_BAD
};

enum {
    LOG_NAME_SIZE = 144,
    LOG_COLUMNS_MAX = 128
};

struct log_row {
    struct moment time;
    int64_t interval_ns; /* 0 if the line doesn't say */
    char host[72], name[LOG_NAME_SIZE], nearest_port[LOG_NAME_SIZE];
    struct link link;
    struct columns columns; /* all that the line has */
    struct datum data[METRIC_COUNT];
    size_t count;
    char problem[120]; /* for LOG_BAD; for LOG_HEADER, a warning or "" */
};

/* What a text log's columns are. A zeroed one has seen no header. */
struct log_layout {
    size_t count;
    uint8_t metrics[LOG_COLUMNS_MAX]; /* METRIC_COUNT for one that is passed over */
    uint8_t units[LOG_COLUMNS_MAX];
    const struct columns *fallback; /* for rows without a header that fit nothing else; or NULL */
    bool is_assumed;
    size_t last_length; /* of the last whole row */
};

/* It cuts `line` up. An `unfinished` line counts only if its last value is plainly whole. */
enum log_line log_text_parse(struct log_layout *layout, char *line, bool unfinished,
                             struct log_row *row);
enum log_line log_json_parse(const char *line, struct log_row *row);

/* For the two parsers. Values are in base units; a repeated metric is ignored. */
void log_row_clear(struct log_row *row);
void log_row_put_number(struct log_row *row, enum metric_id metric, bool known, double value);
void log_row_put_text(struct log_row *row, enum metric_id metric, const char *text);
enum log_line log_row_refuse(struct log_row *row, const char *format, ...) PRINTF_LIKE(2);

#endif
