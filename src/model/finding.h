// SPDX-License-Identifier: GPL-2.0-or-later
/* What the numbers mean: pure functions of the monitor, worst first. */
#ifndef IBTOP_MODEL_FINDING_H
#define IBTOP_MODEL_FINDING_H

#include "model/monitor.h"

enum severity {
    SEVERITY_NOTE,
    SEVERITY_WARNING,
    SEVERITY_FAULT
};

extern const char *const severity_names[SEVERITY_FAULT + 1];

enum {
    FINDING_TEXT_SIZE = 320
};

struct finding {
    const char *rule; /* a fixed word such as "slow_link"; with the row, it tells findings apart */
    const struct row *row;
    enum severity severity;
    char text[FINDING_TEXT_SIZE]; /* one line: the row's name, the evidence, the next step */
    int64_t since_wall_ns,
        seen_wall_ns; /* when it started, and last held; only a tracker sets them */
};

struct findings {
    VECTOR_OF(struct finding);
};

/* The groups that the rules look at. */
#define FINDING_GROUPS                                                                             \
    (GROUP_BIT(GROUP_TRAFFIC) | GROUP_BIT(GROUP_LINK) | GROUP_BIT(GROUP_ERRORS) |                  \
     GROUP_BIT(GROUP_CONGESTION))

/* Replaces what `findings` holds. */
void findings_collect(const struct monitor *monitor, struct findings *findings);
/* Worst first, then by name. */
void findings_sort(struct findings *findings);

/* For the rules: */
void findings_add(struct findings *findings, const char *rule, const struct row *row,
                  enum severity severity, const char *format, ...) PRINTF_LIKE(5);
/* Each host's ports and GPUs, among themselves. */
void findings_of_ports(const struct monitor *monitor, struct findings *findings);
/* A fabric's links. */
void findings_of_fabric(const struct monitor *monitor, struct findings *findings);
/* Hosts against each other. Called after findings_of_ports, it repeats nothing of that. */
void findings_of_hosts(const struct monitor *monitor, struct findings *findings);

#endif
