// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Who is paired with whom among the ends of one rail, round after round, until it is known which
 * are at fault. No I/O.
 */
#ifndef IBTOP_BENCH_TOURNAMENT_H
#define IBTOP_BENCH_TOURNAMENT_H

#include "base/memory.h"

#include <stdbool.h>

enum standing {
    END_UNTRIED,
    END_GOOD,
    END_SUSPECT, /* it failed, with a partner that wasn't known to be good */
    END_AT_FAULT
};

struct contestant {
    enum standing standing;
    bool is_server;           /* its role when it got that standing: the two ways can differ */
    bool failed_at_first;     /* in the first round */
    size_t partner, evidence; /* of its first failure; or, if at fault, of the one that showed it */
};

struct match {
    size_t client, server;
};

struct matches {
    VECTOR_OF(struct match);
};

struct tournament {
    struct contestant *ends;
    size_t count;
    size_t rounds, shuffles;
};

struct tournament tournament_new(size_t count);
/* Replaces `matches` with the next round's, in which no end is twice; none if it is over. */
void tournament_next(struct tournament *tournament, struct matches *matches);
/* `evidence` is the caller's number for this result. */
void tournament_record(struct tournament *tournament, struct match match, bool passed,
                       size_t evidence);
void tournament_free(struct tournament *tournament);

#endif
