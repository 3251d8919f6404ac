// SPDX-License-Identifier: GPL-2.0-or-later
/* Gathers what many hosts say, so that the same text is told once: "gpu[03,17-19]: TEXT". */
#ifndef IBTOP_CLUSTER_GROUPING_H
#define IBTOP_CLUSTER_GROUPING_H

#include "base/map.h"
#include "base/memory.h"

/* A zeroed one is empty. */
struct grouping {
    VECTOR(struct host_group *) groups;
    struct map by_text;
};

void grouping_add(struct grouping *grouping, const char *host, const char *text);
/* Adds a line for each text, in order of arrival, and empties the grouping. */
void grouping_take(struct grouping *grouping, struct strings *lines);

#endif
