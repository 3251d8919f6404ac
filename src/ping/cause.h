// SPDX-License-Identifier: GPL-2.0-or-later
/* Groups failed links by the one fault that would explain each group. No I/O. */
#ifndef IBTOP_PING_CAUSE_H
#define IBTOP_PING_CAUSE_H

#include "ping/tally.h"

enum cause_kind {
    CAUSE_LOCAL_PORT,
    CAUSE_RAIL,
    CAUSE_BETWEEN_RAILS,
    CAUSE_HOST,
    CAUSE_HOST_RAIL,
    CAUSE_LINKS,
    CAUSE_KIND_COUNT
};

struct cause {
    enum cause_kind kind;
    const char *host; /* at fault, or NULL */
    int rail;         /* at fault, or -1 */
    const struct fault *faults;
    size_t fault_count;
    char subject[320]; /* "node007 rail 3" */
    char found[160];
    const char *advice;
};

struct causes {
    VECTOR_OF(struct cause);
};

extern const char *const cause_kind_names[CAUSE_KIND_COUNT];

/* Sorts the tally's faults, which the causes then point at. */
void causes_find(struct ping_tally *tally, struct causes *causes);

#endif
