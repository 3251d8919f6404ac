// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The subnet as last seen. Nodes and links are never forgotten, so that a name keeps its meaning.
 * Each sweep goes: subnet_sweep reads counters, subnet_audit checks whose they are and what has
 * changed, and subnet_report puts those that passed into a sample.
 */
#ifndef IBTOP_FABRIC_SUBNET_H
#define IBTOP_FABRIC_SUBNET_H

#include "fabric/exchange.h"
#include "fabric/name_map.h"
#include "fabric/survey.h"

enum {
    COUNTER_COUNT = 17
};

/* Traffic first, in the order of its metrics; PortXmitWait last. */
extern const struct counter {
    enum metric_id metric;
    const char *name; /* as infiniband-diags prints it */
} subnet_counters[COUNTER_COUNT];

/* One port. */
struct end {
    struct node *node;
    uint32_t number;
    struct cable *cable;          /* the last one seen on it; see end_cable */
    struct cable *named;          /* the one that bears its name */
    uint32_t ever_read, read_now; /* a bit for each counter */
    int64_t before_ns, after_ns;  /* of its traffic */
    uint64_t most_growth;         /* of a traffic counter between two readings */
    bool is_receiving;
    uint32_t inspected; /* the latest sweep that asked for its state */
    struct datum counters[COUNTER_COUNT];
};

/* What has a LID: a switch, or one port of an adapter. */
struct node {
    struct node_facts facts;
    char *name;       /* one word; no node with another GUID has it */
    bool is_namesake; /* so its name ends in its GUID */
    struct end *ends; /* a switch's by number, from 0; an adapter's one */
    struct destination destination;
    struct pma_abilities abilities;
    bool has_abilities;
    bool is_confirmed; /* its LID is known to lead to it */
    bool is_active;    /* it has a link that is up */
    bool is_silent, was_silent, was_asked;
    bool missed_check;  /* it didn't answer when last asked for its GUID */
    bool has_moved;     /* its LID led to another node */
    bool ports_changed; /* from SwitchInfo, with: */
    uint32_t top_lid;
    uint32_t level, adapters; /* hops to the nearest adapter, and those cabled to it */
    const struct end *via;    /* the last hop of the directed route to it */
};

/* A link. Its row is named after the near end. */
struct cable {
    struct end *near, *far; /* `far` is NULL if the neighbour has never answered */
    struct link link;
    uint64_t best_bits_per_s;
    const struct end *traffic_end;
    uint32_t epoch;
    bool is_surveyed;
    bool is_quiet;    /* its traffic has stopped: it may be down */
    bool is_doubted;  /* it may lead elsewhere now */
    bool is_dead_end; /* the last SMP through it got no answer */
    bool has_turn;    /* it is inspected in this sweep, whatever the signs */
    struct subject *subject;
    bool is_outdated; /* the subject */
};

struct subnet {
    VECTOR(struct node *) nodes;
    VECTOR(struct cable *) cables;     /* in natural order */
    VECTOR(struct subject *) replaced; /* rows that will have no more readings */
    struct map by_key, by_name, shared_names;
    struct name_map name_map;
    struct node *local;
    struct exchange exchange;
    uint32_t sweeps;
    int64_t patrol_second;
    size_t riddles; /* what the latest audit found that only a survey can explain */
};

static inline bool node_is_switch(const struct node *node)
{
    return !node->facts.key.port;
}

static inline uint32_t node_end_count(const struct node *node)
{
    return node->facts.port_count + 1;
}

/* Whether neither end has been seen on another cable since. */
static inline bool cable_is_current(const struct cable *cable)
{
    return cable->near->cable == cable && (!cable->far || cable->far->cable == cable);
}

/* NULL for a vacant port. */
static inline struct cable *end_cable(const struct end *end)
{
    return end->cable && cable_is_current(end->cable) ? end->cable : NULL;
}

static inline struct end *cable_other_end(const struct cable *cable, const struct end *end)
{
    return end == cable->near ? cable->far : cable->near;
}

/* Takes in a survey. Returns whether it changed anything. */
bool subnet_adopt(struct subnet *subnet, const struct survey *survey);
void subnet_set_lid(struct node *node, uint32_t lid);
void subnet_free(struct subnet *subnet);

/* Names the nodes that have no name. */
void subnet_name_nodes(struct subnet *subnet);
/* Brings a cable's subject up to date. */
void subnet_describe(struct subnet *subnet, struct cable *cable);

/* Sets each switch's `via`. */
void subnet_find_routes(struct subnet *subnet);
/* The directed route that leaves by this port. False if there is none. */
bool subnet_route_through(const struct end *end, struct route *route);

/* With `every_port`, also reads the errors of switch ports that have no active link. */
void subnet_sweep(struct subnet *subnet, metric_groups groups, bool every_port);
void subnet_audit(struct subnet *subnet, int64_t now_ns);
/* For subnet_audit: looks at the ports that may have changed. */
void subnet_inspect(struct subnet *subnet, int64_t first_second, int64_t last_second);
void subnet_report(struct subnet *subnet, metric_groups groups, struct sample *sample);
/* Adds "NODE:PORT NAME=VALUE..." for each port with an error or wait counter above zero. */
void subnet_list_standing(const struct subnet *subnet, struct strings *lines);

enum {
    PATROL_ROUND_S = 60
};

/* Whether the thing with this number has its turn in one of these seconds. */
static inline bool patrol_is_due(size_t number, int64_t first_second, int64_t last_second,
                                 int64_t round_s)
{
    return (last_second + (int64_t)number) % round_s <= last_second - first_second;
}

#endif
