// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Many questions to many nodes at once, within limits. A run takes its destinations in turn, so the
 * timeouts of those that are dead overlap with each other and with the answers of the rest.
 */
#ifndef IBTOP_FABRIC_EXCHANGE_H
#define IBTOP_FABRIC_EXCHANGE_H

#include "base/clock.h"
#include "fabric/wire.h"

enum {
    EXCHANGE_TRIES = 2,
    EXCHANGE_TRY_MS = 150,
    EXCHANGE_BRIEF_MS = 15, /* for SMPs in a sweep that has already waited for a timeout */
    EXCHANGE_LOST_MS = 10,  /* a MAD this late, and overtaken, has left the fabric */
};

struct exchange_limits {
    uint32_t overall, each; /* MADs in flight, and those to one destination */
};

/* One for each node. Zeroed, it is ready; its fields are the exchange's own. */
struct destination {
    uint32_t first, last; /* of its waiting questions, from 1 */
    uint32_t in_flight, answers;
    uint32_t dead_in_run;
    bool has_turn;
    struct destination *next_turn;
};

struct answer {
    struct pma_mad mad;
    int64_t before_ns, after_ns;
};

struct question_kind {
    /* Returns the LID to send it to. */
    uint32_t (*build)(const void *about, uint32_t id, struct pma_mad *request);
    /* `answer` is NULL if none came. It may ask further questions. */
    void (*take)(void *context, void *about, const struct answer *answer);
};

struct question {
    const struct question_kind *kind;
    void *about;
    struct destination *to;
    uint32_t next, answers_before, tries;
};

struct flight {
    int64_t sent_ns;
    uint32_t question;
    bool is_open;
};

/* Zeroed, with `wire` and `limits` set, it is ready. */
struct exchange {
    struct wire *wire;
    struct exchange_limits limits[MAD_KIND_COUNT];
    uint32_t local_lid;
    bool has_waited; /* for a timeout; the owner clears it before each sweep */

    VECTOR(struct question) questions;
    VECTOR(struct flight) flights; /* a flight's MAD has the ID first_id + its index */
    struct destination *first_turn, *last_turn;
    uint32_t first_id, runs;
};

void exchange_ask(struct exchange *exchange, struct destination *to,
                  const struct question_kind *kind, void *about);
/* Returns once each question has been taken. All must be of this kind. */
void exchange_run(struct exchange *exchange, enum mad_kind kind, void *context);
void exchange_free(struct exchange *exchange);

#endif
