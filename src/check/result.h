// SPDX-License-Identifier: GPL-2.0-or-later
/* What checks find, gathered into one report. The same result on many hosts is kept once. */
#ifndef IBTOP_CHECK_RESULT_H
#define IBTOP_CHECK_RESULT_H

#include "base/buffer.h"
#include "base/map.h"
#include "base/memory.h"

#include <stdbool.h>

/* From harmless to worst. */
enum result_status {
    RESULT_PASS,
    RESULT_SKIP,   /* it couldn't be read or run; `fix` says what it needed */
    RESULT_ADVICE, /* a pass that could be better: shown, but no reason to keep jobs away */
    RESULT_WARN,
    RESULT_FAIL,
    RESULT_STATUS_COUNT
};

/* NULL is the same as "". */
struct result {
    enum result_status status;
    const char *check;   /* "group.name": port.state, run.ping */
    const char *subject; /* a port, a PCI address, "host" */
    const char *found, *expected;
    const char *fix; /* a shell command where there is one */
};

/* Names that the report owns. */
struct host_names {
    VECTOR_OF(const char *);
};

struct report_entry {
    struct result result; /* safe for a terminal, and without NULL */
    struct host_names hosts;
    size_t order; /* in which it was first seen */
};

/* A zeroed report is empty. */
struct report {
    VECTOR_OF(struct report_entry *);
    size_t totals[RESULT_STATUS_COUNT]; /* a result counts once for each of its hosts */
    bool is_incomplete;                 /* what was asked for was interrupted, or could not start */
    struct map entries, hosts;
    struct buffer key;
};

/* Copies what it is given. `host` is one host's name, or "" for the cluster as a whole. */
void report_add(struct report *report, const char *host, const struct result *result);
/* The same, with `found` and `fix` taken from a text of the form "cause; remedy". */
void report_add_problem(struct report *report, const char *host, struct result result,
                        const char *text);
/* Puts the worst first. */
void report_sort(struct report *report);
/* As Nagios plugins exit: 2 with a failure, or else 3 if incomplete, 1 with a warning, or 0. */
int report_exit_status(const struct report *report);
void report_free(struct report *report);

#endif
