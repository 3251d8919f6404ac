// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/percentile.h"

#include <string.h>

enum {
    TOP_SHARE = 20, /* one value in this many lies above the answer */
    LEAST_LIMIT = 32
};

/* An entry with n values above it can't hold the answer before there are TOP_SHARE x n in all. */
static uint64_t room_for(const struct percentile *percentile, uint64_t above)
{
    const uint64_t total =
        above * TOP_SHARE > percentile->total ? above * TOP_SHARE : percentile->total;
    return (uint64_t)(percentile->tolerance * (double)total);
}

static void merge_neighbours(struct percentile *percentile)
{
    struct percentile_entry *entries = percentile->entries.items;
    size_t kept = percentile->entries.count - 1;
    uint64_t above = 0;
    entries[kept].room = room_for(percentile, 0);
    for (size_t i = kept; i-- > 0;) {
        if (entries[i].count + entries[kept].count + entries[kept].doubt <= entries[kept].room) {
            entries[kept].count += entries[i].count;
            continue;
        }
        above += entries[kept].count;
        entries[--kept] = entries[i];
        entries[kept].room =
            room_for(percentile, above > entries[kept].doubt ? above - entries[kept].doubt : 0);
    }
    percentile->entries.count -= kept;
    memmove(entries, entries + kept, percentile->entries.count * sizeof(*entries));
    percentile->limit = percentile->entries.count + percentile->entries.count / 2;
}

/* Without branches, which would go wrong half the time. */
static size_t count_up_to(const struct percentile *percentile, double value)
{
    const struct percentile_entry *entries = percentile->entries.items;
    size_t low = 0, left = percentile->entries.count;
    if (!left || entries[left - 1].value <= value)
        return left;
    for (; left > 1; left -= left / 2)
        low += entries[low + left / 2 - 1].value <= value ? left / 2 : 0;
    return low;
}

void percentile_add(struct percentile *percentile, double value)
{
    const size_t place = count_up_to(percentile, value), count = percentile->entries.count;
    struct percentile_entry entry = {value, 1, 0, 0};
    percentile->total++;
    if (place < count) {
        struct percentile_entry *next = &percentile->entries.items[place];
        if (next->count + next->doubt < next->room) {
            next->count++;
            return;
        }
        entry.doubt = next->count + next->doubt - 1;
        entry.room = next->room;
    }
    VECTOR_PUSH(&percentile->entries, entry);
    struct percentile_entry *entries = percentile->entries.items;
    memmove(entries + place + 1, entries + place, (count - place) * sizeof(*entries));
    entries[place] = entry;
    if (count >= percentile->limit + LEAST_LIMIT)
        merge_neighbours(percentile);
}

bool percentile_95(const struct percentile *percentile, double *value)
{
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
