// SPDX-License-Identifier: GPL-2.0-or-later
/* How much of a neighbour table ibtop may take, and how fast it gets it back. No I/O, no clock. */
#ifndef IBTOP_PING_BUDGET_H
#define IBTOP_PING_BUDGET_H

#include "ping/neighbour.h"

struct budget {
    uint32_t cost;      /* entries for each address */
    uint32_t permanent; /* entries that don't count */
    uint32_t ceiling;   /* the entries that there may be while ibtop adds freely */
    uint32_t brim;      /* the entries that there may ever be; the rest is the host's own */
    uint32_t allowance; /* what may be added before the table is read again */
    int64_t next_nudge_ns;
};

/* `table` is as it was before the first probe. */
struct budget budget_new(uint8_t family, const struct neighbour_table *table, uint32_t permanent);
/* How many more addresses fit. */
uint32_t budget_room(const struct budget *budget, const struct neighbour_table *table);
/* Sets the allowance from a fresh reading. */
void budget_refill(struct budget *budget, const struct neighbour_table *table, int64_t now_ns);
/* Takes one address's entries from the allowance. */
bool budget_take(struct budget *budget);
bool budget_is_overrun(const struct budget *budget, const struct neighbour_table *table);
/* The time between new addresses at which entries that nobody removes expire as fast. */
int64_t budget_pace_ns(const struct budget *budget, const struct neighbour_table *table);

#endif
