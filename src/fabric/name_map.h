// SPDX-License-Identifier: GPL-2.0-or-later
/* infiniband-diags' node name map: lines of a node's GUID and its name in quotes. */
#ifndef IBTOP_FABRIC_NAME_MAP_H
#define IBTOP_FABRIC_NAME_MAP_H

#include "base/error.h"
#include "base/map.h"

#include <stdint.h>

#define NAME_MAP_DEFAULT_PATH "/etc/rdma/ib-node-name-map"

enum {
    NAME_MAP_LINES_MAX = 1000000,
    NAME_MAP_NAME_MAX = 128
};

/* A zeroed map is empty. */
struct name_map {
    struct map names;
};

/* An error names the line. */
bool name_map_read(struct name_map *map, int fd, struct error *error);
bool name_map_load(struct name_map *map, const char *path, struct error *error);
/* NULL if the GUID isn't listed. */
const char *name_map_find(const struct name_map *map, uint64_t guid);
void name_map_free(struct name_map *map);

#endif
