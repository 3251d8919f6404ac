// SPDX-License-Identifier: GPL-2.0-or-later
/* Compares hosts with the majority. A host's facts are needed only while it is being added. */
#ifndef IBTOP_CHECK_PEERS_H
#define IBTOP_CHECK_PEERS_H

#include "check/rules.h"

/* Zeroed, it has no hosts. */
struct peers {
    struct report values;    /* who has what: a pass for each check, subject and value */
    struct report undecided; /* results for ports that are down and may be spare */
    struct map ports_up;     /* to a size_t: on how many hosts */
    size_t host_count;
};

/* Applies the rules to the judge's host, and notes what will be compared. */
void peers_add(struct peers *peers, const struct rule_choice *choice, struct judge *judge);
/* Adds the results of comparing. */
void peers_finish(struct peers *peers, struct report *report);
void peers_free(struct peers *peers);

#endif
