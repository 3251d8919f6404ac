// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A fabric behind a wire, in simulated time, for what ibsim can't do: real timeouts, 32-bit
 * counters, and traffic that flows. Adapter N is on port N / LEAVES + 1 of leaf N % LEAVES.
 */
#ifndef IBTOP_TESTS_UNIT_FABRIC_MODEL_H
#define IBTOP_TESTS_UNIT_FABRIC_MODEL_H

#include "fabric/subnet.h"

enum {
    LEAVES = 10,
    SPINES = 2,
    SWITCHES = LEAVES + SPINES,
    FIRST_UPLINK = 41,
    MODEL_PORTS = 44,
    MODEL_NODES_MAX = SWITCHES + 400
};

struct model_port {
    struct model_node *node;
    struct model_port *peer;
    uint32_t number;
    uint64_t tx_words, rx_words, tx_words_per_s, symbol_errors, wait;
};

struct model_node {
    uint64_t guid;
    uint32_t lid;
    bool is_switch, is_dead, is_narrow, hides_wait;
    bool answers_with_zeroes; /* a narrow one, where it should refuse */
    char description[DESCRIPTION_SIZE];
    struct model_port ports[MODEL_PORTS + 1];
    uint32_t in_flight;
};

struct model_reply {
    struct pma_mad mad;
    struct model_node *from;
    int64_t due_ns;
};

struct model {
    struct wire wire;
    int64_t now_ns;
    struct model_node nodes[MODEL_NODES_MAX]; /* leaves, spines, then adapters */
    size_t count;
    VECTOR(struct model_reply) replies, lost;
    size_t next_reply, next_lost;
    int64_t stalled_until_ns; /* no reply arrives before */
    size_t sent[MAD_KIND_COUNT], most_in_flight[MAD_KIND_COUNT], most_to_one;
    bool is_edr;          /* its links; otherwise QDR */
    uint32_t lose_one_in; /* of the MADs; 0 for none */
    uint64_t seed;
};

/* The first adapter is the local one. */
struct model *model_new(size_t adapters);
void model_free(struct model *model);
struct model_node *model_adapter(struct model *model, size_t index);
struct model_node *model_add_adapter(struct model *model);
void model_connect(struct model_port *left, struct model_port *right);
void model_disconnect(struct model_port *port);
/* Lets time pass, and traffic flow. */
void model_advance(struct model *model, int seconds);
void model_survey(struct model *model, struct survey *survey);

#endif
