// SPDX-License-Identifier: GPL-2.0-or-later
/* A host that probes, and its local rails as they are listed. */
#ifndef IBTOP_PING_SENDER_H
#define IBTOP_PING_SENDER_H

#include "ping/plan.h"

enum rail_fact {
    RAIL_DEVICE,
    RAIL_GUID,
    RAIL_STATE,
    RAIL_PHYSICAL,
    RAIL_INTERFACE,
    RAIL_CARRIER,
    RAIL_ADDRESS,
    RAIL_OTHER_ADDRESS, /* for targets of the other family */
    RAIL_FACT_COUNT
};

struct local_rail {
    bool is_used;
    char facts[RAIL_FACT_COUNT][PORT_NAME_SIZE]; /* one word each, or "" */
};

struct sender {
    char *name;
    int32_t own_row;
    struct local_rail *rails; /* one for each column of the host file */
    char *problem;            /* why its results are missing, or NULL */
};

void sender_describe(struct sender *sender, const struct ping_plan *plan,
                     const struct sysroot *root);
const char *local_rail_address(const struct local_rail *rail, const struct address *target);

#endif
