// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/flight.h"

#include <string.h>

uint64_t flights_next_number(const struct flights *flights)
{
    return flights->dropped + flights->count;
}

struct flight *flights_find(const struct flights *flights, uint64_t number)
{
    if (number < flights->dropped || number >= flights_next_number(flights))
        return NULL;
    struct flight *flight = &flights->items[number - flights->dropped];
    return flight->is_over ? NULL : flight;
}

void flights_add(struct flights *flights, struct flight flight)
{
    const size_t over = flights->oldest - flights->dropped;
    if (flights->count == flights->capacity && over > flights->count / 2) {
        flights->count -= over;
        flights->dropped += over;
        memmove(flights->items, flights->items + over, flights->count * sizeof(flight));
    }
    VECTOR_PUSH(flights, flight);
}

struct flight *flights_find_aged(const struct flights *flights, uint64_t *cursor, int64_t age_ns,
                                 int64_t now_ns, int64_t *wake_ns)
{
    for (; *cursor < flights_next_number(flights); ++*cursor) {
        struct flight *flight = flights_find(flights, *cursor);
        if (!flight)
            continue;
        if (flight->sent_ns + age_ns <= now_ns)
            return flight;
        if (flight->sent_ns + age_ns < *wake_ns)
            *wake_ns = flight->sent_ns + age_ns;
        break;
    }
    return NULL;
}
