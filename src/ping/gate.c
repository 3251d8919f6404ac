// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/gate.h"

#include "base/clock.h"

#include <string.h>

#define READING_GAP_NS (100 * NS_PER_MS)
#define CATCH_UP_NS (2 * NS_PER_MS) /* of a paced run, after a late wake-up */

bool gate_open(struct gate *gate, const struct ping_plan *plan, struct error *error)
{
    *gate = (struct gate){.plan = plan,
                          .neighbours = neighbours_open(error),
                          .next_link_ns = clock_now_ns() + plan->delay_ns};
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        gate->budgets[i] = plan->families[i].budget;
    return gate->neighbours != NULL;
}

static size_t family_of(const struct gate *gate, size_t link)
{
    const struct ping_link *found = &gate->plan->links.items[link];
    return family_index(hostfile_address(gate->plan->file, found->host, found->to));
}

static bool read_table(struct gate *gate, size_t index, struct neighbour_table *table)
{
    const struct family_plan *family = &gate->plan->families[index];
    return neighbours_read_table(gate->neighbours, family->family, family->interface_index, table);
}

static bool take_entry(struct gate *gate, size_t family, int64_t now_ns)
{
    struct budget *budget = &gate->budgets[family];
    struct neighbour_table table;
    if (!budget->allowance && now_ns >= gate->next_reading_ns) {
        if (read_table(gate, family, &table))
            budget_refill(budget, &table, now_ns);
        gate->next_reading_ns = budget->allowance ? 0 : now_ns + READING_GAP_NS;
    }
    return budget_take(budget);
}

static enum gate_verdict wait_until(int64_t time_ns, int64_t *wake_ns)
{
    if (time_ns < *wake_ns)
        *wake_ns = time_ns;
    return GATE_WAIT;
}

enum gate_verdict gate_enter(struct gate *gate, size_t link, int64_t now_ns, int64_t *wake_ns)
{
    const struct neighbour_table *table = &gate->plan->families[family_of(gate, link)].table;
    if (now_ns < gate->next_link_ns)
        return wait_until(gate->next_link_ns, wake_ns);
    if (!gate->plan->had_entry[link] && !take_entry(gate, family_of(gate, link), now_ns)) {
        if (!gate->closed_since_ns)
            gate->closed_since_ns = now_ns;
        const int64_t patience_ns =
            2 * (table->stale_ns + table->reachable_ns) + gate->plan->first_wait_ns;
        return now_ns - gate->closed_since_ns > patience_ns
                   ? GATE_JAMMED
                   : wait_until(gate->next_reading_ns, wake_ns);
    }
    gate->closed_since_ns = 0;
    if (gate->next_link_ns < now_ns - CATCH_UP_NS)
        gate->next_link_ns = now_ns - CATCH_UP_NS;
    gate->next_link_ns += gate->plan->link_gap_ns;
    return GATE_OPEN;
}

void gate_leave(struct gate *gate, size_t link)
{
    static const uint8_t solicited_prefix[13] = {0xff, 0x02, [11] = 0x01, 0xff};
    if (!gate->plan->may_remove || gate->plan->had_entry[link])
        return;
    struct neighbour_key key = ping_plan_key(gate->plan, &gate->plan->links.items[link]);
    neighbours_remove(gate->neighbours, &key);
    if (key.address.family == AF_INET6) {
        memcpy(key.address.bytes, solicited_prefix, sizeof(solicited_prefix));
        neighbours_remove(gate->neighbours, &key);
    }
    gate->next_reading_ns = 0;
}

bool gate_is_overrun(struct gate *gate, size_t link)
{
    struct neighbour_table table;
    return read_table(gate, family_of(gate, link), &table) &&
           budget_is_overrun(&gate->budgets[family_of(gate, link)], &table);
}

void gate_close(struct gate *gate)
{
    neighbours_close(gate->neighbours);
}
