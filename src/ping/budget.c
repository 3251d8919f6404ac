// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/budget.h"

#include "base/clock.h"

/* The kernel evicts only as it adds an entry above gc_thresh2, this seldom, and only stale ones. */
#define EVICTION_PERIOD_NS (5 * NS_PER_S)
#define NUDGE_PERIOD_NS NS_PER_S

static uint32_t count_used(const struct budget *budget, const struct neighbour_table *table)
{
    return table->entries > budget->permanent ? table->entries - budget->permanent : 0;
}

struct budget budget_new(uint8_t family, const struct neighbour_table *table, uint32_t permanent)
{
    /* IPv6 adds an entry for the multicast group to which it sends its solicitation. */
    struct budget budget = {.cost = family == AF_INET6 ? 2 : 1, .permanent = permanent};
    const uint32_t used = count_used(&budget, table);
    budget.ceiling = table->limit / 4 * 3;
    /* A table that the host itself keeps fuller than that still has a little to lend. */
    if (used < table->limit && used + (table->limit - used) / 4 > budget.ceiling)
        budget.ceiling = used + (table->limit - used) / 4;
    budget.brim = budget.ceiling + (table->limit - budget.ceiling) / 2;
    return budget;
}

uint32_t budget_room(const struct budget *budget, const struct neighbour_table *table)
{
    const uint32_t used = count_used(budget, table);
    return used < budget->ceiling ? (budget->ceiling - used) / budget->cost : 0;
}

void budget_refill(struct budget *budget, const struct neighbour_table *table, int64_t now_ns)
{
    /* Half, so that what others add meanwhile is seen in time. */
    budget->allowance = (budget_room(budget, table) + 1) / 2;
    if (budget->allowance || now_ns < budget->next_nudge_ns ||
        count_used(budget, table) + budget->cost > budget->brim)
        return;
    budget->allowance = 1; /* a new entry is what makes the kernel evict old ones */
    budget->next_nudge_ns = now_ns + NUDGE_PERIOD_NS;
}

bool budget_take(struct budget *budget)
{
    return budget->allowance && budget->allowance--;
}

bool budget_is_overrun(const struct budget *budget, const struct neighbour_table *table)
{
    return count_used(budget, table) >= table->limit;
}

int64_t budget_pace_ns(const struct budget *budget, const struct neighbour_table *table)
{
    const int64_t addresses = budget->ceiling / budget->cost + 1;
    if (table->soft_limit >= budget->ceiling)
        return (table->stale_ns + table->reachable_ns / 2) / addresses;
    const int64_t by_age_ns = (table->reachable_ns + 2 * EVICTION_PERIOD_NS) / addresses;
    const int64_t by_eviction_ns =
        EVICTION_PERIOD_NS * budget->cost / (budget->ceiling - table->soft_limit);
    return by_age_ns > by_eviction_ns ? by_age_ns : by_eviction_ns;
}
