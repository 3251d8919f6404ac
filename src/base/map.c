// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/map.h"

#include "base/memory.h"

#include <stdint.h>
#include <string.h>

struct map_slot {
    char *key;
    void *value;
};

static struct map_slot *find_slot(const struct map *map, const char *key)
{
    uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a */
    for (const char *at = key; *at; at++)
        hash = (hash ^ (unsigned char)*at) * UINT64_C(1099511628211);
    for (hash ^= hash >> 32;; hash++) {
        struct map_slot *slot = &map->slots[hash & (map->capacity - 1)];
        if (!slot->key || strcmp(slot->key, key) == 0)
            return slot;
    }
}

static void grow(struct map *map)
{
    const struct map old = *map;
    map->capacity = old.capacity ? old.capacity * 2 : 16;
    map->slots = memory_new(map->capacity, sizeof(*map->slots));
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].key)
            *find_slot(map, old.slots[i].key) = old.slots[i];
    free(old.slots);
}

void *map_get(const struct map *map, const char *key)
{
    return map->count ? find_slot(map, key)->value : NULL;
}

void map_put(struct map *map, const char *key, void *value)
{
    if (map->count * 2 >= map->capacity)
        grow(map);
    struct map_slot *slot = find_slot(map, key);
    if (!slot->key) {
        slot->key = memory_copy_text(key);
        map->count++;
    }
    slot->value = value;
}

void map_free(struct map *map, void (*free_value)(void *))
{
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].key && free_value)
            free_value(map->slots[i].value);
        free(map->slots[i].key);
    }
    free(map->slots);
    *map = (struct map){0};
}
