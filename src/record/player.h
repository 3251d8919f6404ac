// SPDX-License-Identifier: GPL-2.0-or-later
/* Hands a history's samples to a listener one period at a time: bounded, regrouped, gaps told. */
#ifndef IBTOP_RECORD_PLAYER_H
#define IBTOP_RECORD_PLAYER_H

#include "record/history.h"
#include "record/regroup.h"
#include "record/thinning.h"
#include "sample/feed.h"

enum player_result {
    PLAYER_BUSY, /* a sample that ended no period with rates */
    PLAYER_PERIOD,
    PLAYER_WAIT,
    PLAYER_END,
    PLAYER_STOPPED /* the listener wants no more */
};

/* Zeroed, with the first six set, it is ready. */
struct player {
    struct history *history;
    struct feed_listener *listener;
    struct regroup regroup;
    int64_t from_ns, to_ns; /* the times of the first and last samples that may be shown */
    struct thinning thinning;
    struct sample *held; /* taken from the history, and not yet given */
    bool is_rewound;
    int64_t last_ns; /* of the last sample given */
    size_t readings; /* in it */
    int64_t gaps_until_ns;
    unsigned gaps_told;
};

enum player_result player_advance(struct player *player);
/* Starts totals and histories again. */
void player_rewind(struct player *player, int64_t from_ns);
/* The time of the last sample with rates before that time, or 0. A rewind must follow. */
int64_t player_find_before(struct player *player, int64_t wall_ns);

#endif
