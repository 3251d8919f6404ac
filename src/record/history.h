// SPDX-License-Identifier: GPL-2.0-or-later
/* The past, as samples in order of time: from recordings or from a log. */
#ifndef IBTOP_RECORD_HISTORY_H
#define IBTOP_RECORD_HISTORY_H

#include "model/sample.h"
#include "model/spec.h"

enum history_result {
    HISTORY_SAMPLE,
    HISTORY_WAIT, /* until `wait_fd` is readable */
    HISTORY_END
};

enum {
    HISTORY_NAMES_MAX = 16
};

struct history;

struct history_ops {
    /* The first sample is a baseline. The caller may set its flags; it lasts until the next call.
     */
    enum history_result (*next)(struct history *history, struct sample **sample);
    /* Goes on with a baseline and then the first sample from that time. A pipe only goes forward.
     */
    void (*seek)(struct history *history, int64_t from_ns);
    void (*close)(struct history *history);
};

struct history {
    const struct history_ops *ops;
    int64_t first_ns, last_ns; /* the last is 0 for a log that was not surveyed */
    int64_t interval_ns, burst_ns;
    char host[72];          /* "" if unknown */
    struct columns columns; /* a log's; a recording names none */
    bool can_rewind;
    bool lacks_dates;  /* they were inferred */
    bool lacks_header; /* its columns were assumed */
    bool rebooted;     /* before the baseline just returned */
    int wait_fd;
    metric_groups groups; /* to give; set before the first sample */
    const struct spec *spec;
    bool has_match;
    struct strings passed_over; /* the first few names that the spec left out */
    bool failed;                /* some of it could not be read */
    struct error error;
};

struct history_request {
    struct strings paths; /* "-" is standard input */
    const struct spec *spec;
    const struct columns *columns; /* what a log without a header may hold, or NULL */
    bool needs_end;                /* `last_ns` is worth reading a whole log for */
};

/* Adds the files that `pattern` stands for. */
bool history_find_files(const char *pattern, struct strings *paths, struct error *error);
struct history *history_open(const struct history_request *request, struct error *error);
void history_close(struct history *history);

/* For its sources: */
/* What else can be read goes on. The last failure stays in `error`; earlier ones are printed. */
void history_note_failure(struct history *history, const struct error *error);
/* Whether the spec picks the subject, which it may mark as named. */
bool history_selects(struct history *history, struct subject *subject);

#endif
