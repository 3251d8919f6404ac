// SPDX-License-Identifier: GPL-2.0-or-later
/* A hash map from strings to pointers. It copies its keys. A zeroed map is empty. */
#ifndef IBTOP_BASE_MAP_H
#define IBTOP_BASE_MAP_H

#include <stddef.h>

struct map {
    struct map_slot *slots;
    size_t count, capacity;
};

/* NULL if the key is absent. */
void *map_get(const struct map *map, const char *key);
void map_put(struct map *map, const char *key, void *value);
/* `free_value` may be NULL. */
void map_free(struct map *map, void (*free_value)(void *));

#endif
