// SPDX-License-Identifier: GPL-2.0-or-later
/* How a command ended on one host, or why it never ran. */
#ifndef IBTOP_CLUSTER_OUTCOME_H
#define IBTOP_CLUSTER_OUTCOME_H

#include <stdbool.h>

enum outcome_kind {
    OUTCOME_EXITED, /* ibtop ran, and has a status */
    OUTCOME_UNREACHABLE,
    OUTCOME_NEEDS_PASSWORD,
    OUTCOME_HOST_KEY,
    OUTCOME_NO_IBTOP,
    OUTCOME_NOT_STARTED, /* for any other reason */
    OUTCOME_LOST,        /* the connection or the launcher ended first */
    OUTCOME_TIMED_OUT,
    OUTCOME_INTERRUPTED,
    OUTCOME_KIND_COUNT
};

enum {
    OUTCOME_TEXT_SIZE = 512
};

struct outcome {
    enum outcome_kind kind;
    int status; /* for OUTCOME_EXITED; 128 + N after signal N */
    /* Cause and remedy, for "HOST: TEXT"; the same on hosts that fail alike. "" after status 0. */
    char text[OUTCOME_TEXT_SIZE];
};

/* One word for each. */
extern const char *const outcome_kind_names[OUTCOME_KIND_COUNT];

/* `said` is the last complaint from the host or the launcher, or "". */
void outcome_set(struct outcome *outcome, enum outcome_kind kind, int status, const char *said);
/* For a host whose shell never answered: judges by what ssh said. */
void outcome_set_unanswered(struct outcome *outcome, const char *said);
/* Whether a line is one of those that outcome_set_unanswered knows. */
bool outcome_is_telling(const char *said);

#endif
