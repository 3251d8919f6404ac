// SPDX-License-Identifier: GPL-2.0-or-later
/* Probes on their way, oldest first. All in one queue get the same time for their reply. */
#ifndef IBTOP_PING_FLIGHT_H
#define IBTOP_PING_FLIGHT_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

struct flight {
    int64_t sent_ns;
    uint32_t link;
    uint32_t drops; /* of its socket, when it left */
    uint16_t socket;
    uint8_t attempt; /* of its link; a link that starts again disowns its earlier probes */
    bool is_first;   /* of its link */
    bool is_over;
};

/* A zeroed queue, with `wait_ns` set, is empty. Each flight has a number, from 0. */
struct flights {
    int64_t wait_ns;
    VECTOR_OF(struct flight);
    uint64_t dropped; /* the number of items[0] */
    uint64_t oldest;  /* all before it are over */
    uint64_t young;   /* all before it have stopped counting against the default window */
    uint64_t nudged;  /* all before it have been sent again, if they needed it */
};

uint64_t flights_next_number(const struct flights *flights);
/* NULL if there is no such flight, or it is over. Lasts until the next flights_add. */
struct flight *flights_find(const struct flights *flights, uint64_t number);
void flights_add(struct flights *flights, struct flight flight);
/*
 * Moves a cursor past the flights that are over. Returns the one that it then rests on if that is
 * `age_ns` old; otherwise lowers `wake_ns` to when it will be.
 */
struct flight *flights_find_aged(const struct flights *flights, uint64_t *cursor, int64_t age_ns,
                                 int64_t now_ns, int64_t *wake_ns);

#endif
