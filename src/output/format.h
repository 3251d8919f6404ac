// SPDX-License-Identifier: GPL-2.0-or-later
/* A format turns the monitor's rows into lines. */
#ifndef IBTOP_OUTPUT_FORMAT_H
#define IBTOP_OUTPUT_FORMAT_H

#include "base/clock.h"
#include "model/display.h"
#include "session/session.h"

/* What the user chose to see. */
struct style {
    struct columns columns;
    enum units units;
    enum time_format time_format;
    bool time_format_given;
    bool no_header;
    bool all; /* ports that have never been up, too */
    bool sorted;
    enum metric_id sort;
    uint64_t top; /* 0 for all rows */
};

/* What a format is given for each period. */
struct page {
    const struct session *session;
    const struct monitor *monitor;
    const struct style *style;
    struct rows rows; /* to print, in this order */
    size_t name_width;
};

struct format {
    /* Leaves out ports that have not been up, and rows with nothing known. */
    bool is_terse;
    /* Optional; called once, unless the output is being appended to. */
    void (*header)(const struct page *page, struct buffer *out);
    void (*rows)(const struct page *page, struct buffer *out);
    /* Optional: --summary's lines, for `page->rows`. */
    void (*summary)(const struct page *page, struct buffer *out);
};

extern const struct format format_text;

#endif
