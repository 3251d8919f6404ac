// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/pci_path.h"

#include "check/port_use.h"

struct part_path path_of(const struct inventory *inventory, const struct part *device)
{
    const struct part *upward[PATH_LENGTH_MAX];
    struct part_path path = {0};
    for (; device && path.count < PATH_LENGTH_MAX; path.count++) {
        upward[path.count] = device;
        device = inventory_find(inventory, PART_BRIDGE, part_text(device, TRAIT_PARENT));
    }
    for (size_t i = 0; i < path.count; i++)
        path.parts[i] = upward[path.count - 1 - i];
    return path;
}

size_t path_shared(const struct part_path *left, const struct part_path *right)
{
    size_t count = 0;
    while (count < left->count && count < right->count && left->parts[count] == right->parts[count])
        count++;
    return count;
}

size_t path_nearest_adapters(const struct judge *judge, const struct part *gpu,
                             struct parts *nearest)
{
    const struct part_path own = path_of(judge->inventory, gpu);
    size_t best = 0;
    VECTOR_EACH (adapter, &judge->inventory->parts[PART_ADAPTER]) {
        const struct part_path other = path_of(judge->inventory, *adapter);
        const bool same_node = part_is(*adapter, TRAIT_NUMA, part_text(gpu, TRAIT_NUMA));
        const size_t nearness = 2 * path_shared(&own, &other) + same_node;
        if (nearness < best || !part_serves_jobs(judge, *adapter))
            continue;
        if (nearness > best)
            nearest->count = 0;
        best = nearness;
        VECTOR_PUSH(nearest, *adapter);
    }
    return best / 2;
}
