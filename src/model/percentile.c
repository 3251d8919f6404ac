// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/percentile.h"

#include <string.h>

enum {
    TOP_SHARE = 20, /* one value in this many lies above the answer */
    LEAST_LIMIT = 32
};

/* The least and the greatest value keep their exact ranks, so a steady rise or fall adds no doubt.
 */
static void merge_neighbours(struct percentile *percentile)
{
    struct percentile_entry *entries = percentile->entries.items;
    size_t kept = percentile->entries.count - 1;
    percentile->room = (uint64_t)(2 * percentile->tolerance * (double)percentile->total);
    for (size_t i = kept; i-- > 0;)
        if (i && entries[i].count + entries[kept].count + entries[kept].doubt <= percentile->room)
            entries[kept].count += entries[i].count;
        else
            entries[--kept] = entries[i];
    percentile->entries.count -= kept;
    memmove(entries, entries + kept, percentile->entries.count * sizeof(*entries));
    percentile->limit = percentile->entries.count + percentile->entries.count / 4;
}

/* All searches go in step and without branches, so the processor runs many of them at once. */
static void find_places(const struct percentile *percentile, size_t *places)
{
    const struct percentile_entry *entries = percentile->entries.items;
    const double *values = percentile->waiting;
    for (size_t left = percentile->entries.count + 1; left > 1; left -= left / 2)
        for (size_t i = 0; i < percentile->waiting_count; i++)
            places[i] += left / 2 * (entries[places[i] + left / 2 - 1].value <= values[i]);
}

/* Entries may have been added since `place` was found, so it is where to start looking. */
static void insert(struct percentile *percentile, double value, size_t place)
{
    const size_t count = percentile->entries.count;
    struct percentile_entry entry = {value, 1, 0};
    while (place < count && percentile->entries.items[place].value <= value)
        place++;
    if (place && place < count) {
        struct percentile_entry *next = &percentile->entries.items[place];
        if (next->count + next->doubt < percentile->room) {
            next->count++;
            return;
        }
        entry.doubt = next->count + next->doubt - 1;
    }
    VECTOR_PUSH(&percentile->entries, entry);
    struct percentile_entry *entries = percentile->entries.items;
    memmove(entries + place + 1, entries + place, (count - place) * sizeof(*entries));
    entries[place] = entry;
}

static void take_waiting(struct percentile *percentile)
{
    size_t places[PERCENTILE_BATCH] = {0};
    find_places(percentile, places);
    for (size_t i = 0; i < percentile->waiting_count; i++)
        insert(percentile, percentile->waiting[i], places[i]);
    percentile->total += percentile->waiting_count;
    percentile->waiting_count = 0;
    if (percentile->entries.count > percentile->limit + LEAST_LIMIT)
        merge_neighbours(percentile);
}

void percentile_add(struct percentile *percentile, double value)
{
    percentile->waiting[percentile->waiting_count++] = value;
    if (percentile->waiting_count == PERCENTILE_BATCH)
        take_waiting(percentile);
}

bool percentile_95(struct percentile *percentile, double *value)
{
    take_waiting(percentile);
    const uint64_t wanted = percentile->total - percentile->total / TOP_SHARE;
    uint64_t rank = 0, least_error = UINT64_MAX;
    VECTOR_EACH (entry, &percentile->entries) {
        rank += entry->count;
        const uint64_t below = wanted > rank ? wanted - rank : 0,
                       beyond = rank + entry->doubt > wanted ? rank + entry->doubt - wanted : 0;
        const uint64_t error = below > beyond ? below : beyond;
        if (error < least_error) {
            least_error = error;
            *value = entry->value;
        }
    }
    return percentile->total > 0;
}

void percentile_clear(struct percentile *percentile)
{
    VECTOR_FREE(&percentile->entries);
    *percentile = (struct percentile){.tolerance = percentile->tolerance};
}
