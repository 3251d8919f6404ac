// SPDX-License-Identifier: GPL-2.0-or-later
/* What one host is going to probe, from where, and at what pace. */
#ifndef IBTOP_PING_PLAN_H
#define IBTOP_PING_PLAN_H

#include "ping/budget.h"
#include "ping/link.h"
#include "ping/pairing.h"

enum {
    PING_COUNT_MAX = 10000,
    PING_TIMEOUT_MAX_S = 600,
    PING_LINK_MAX = 1 << 22, /* from one host */
    FAMILY_COUNT = 2
};

struct ping_options {
    const char *interfaces; /* a list, or NULL */
    bool full_mesh;
    uint64_t count;
    int64_t timeout_ns;
    uint64_t in_flight; /* 0 for the default */
    uint64_t senders;   /* hosts that run at once; 0 for this one alone */
    uint64_t arp_rate;  /* new addresses a second, for all the senders together */
};

/* For AF_INET, then AF_INET6. */
struct family_plan {
    uint8_t family; /* 0 if no link uses it */
    unsigned interface_index;
    struct neighbour_table table;
    struct budget budget;
};

struct ping_plan {
    const struct ping_options *options;
    const struct hostfile *file;
    struct interfaces interfaces;
    struct pairing pairing;
    VECTOR(struct ping_link) links;
    bool *had_entry; /* for each link: its neighbour entry is not ibtop's */
    struct family_plan families[FAMILY_COUNT];
    bool may_remove;
    bool fits;                     /* all entries together stay below the ceiling */
    int64_t delay_ns, link_gap_ns; /* before the first link, and from one to the next */
    int64_t first_wait_ns;         /* for a link's first reply, ARP included */
    int64_t expected_ns;           /* how long the pace makes the run; 0 if it is not paced */
    struct strings notes;          /* for the user, at the start */
};

/* Free the plan whatever the result. */
bool ping_plan_make(struct ping_plan *plan, const struct ping_options *options,
                    const struct hostfile *file, const struct sysroot *root, struct error *error);
void ping_plan_free(struct ping_plan *plan);
/* The neighbour tables' part of ping_plan_make. */
bool ping_plan_pace(struct ping_plan *plan, struct error *error);

/* The address from which a rail probes `target`; none if it has none. */
struct address ping_plan_source(const struct ping_plan *plan, size_t rail,
                                const struct address *target);
struct neighbour_key ping_plan_key(const struct ping_plan *plan, const struct ping_link *link);

static inline size_t family_index(const struct address *address)
{
    return address->family == AF_INET6;
}

#endif
