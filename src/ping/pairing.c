// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/pairing.h"

static int32_t find_own_row(const struct hostfile *file, const struct interfaces *interfaces)
{
    int32_t best = NO_ROW;
    size_t best_count = 0;
    for (size_t host = 0; host < file->names.count; host++) {
        size_t count = 0;
        for (size_t rail = 0; rail < file->rail_count; rail++)
            count += interfaces_find_owner(interfaces, hostfile_address(file, host, rail)) != NULL;
        if (count > best_count) {
            best = (int32_t)host;
            best_count = count;
        }
    }
    return best;
}

static bool is_paired(const struct pairing *pairing, const struct interface *interface)
{
    for (size_t rail = 0; rail < HOSTFILE_RAIL_MAX; rail++)
        if (pairing->of_rail[rail] == interface)
            return true;
    return false;
}

/* More addresses of the column in its subnets count first; then how near they are to its own. */
static uint64_t score(const struct hostfile *file, size_t rail, const struct interface *interface)
{
    uint64_t hosts = 0, bits = 0;
    VECTOR_EACH (own, &interface->addresses) {
        for (size_t host = 0; host < file->names.count; host++) {
            const int common =
                address_common_bits(&own->address, hostfile_address(file, host, rail));
            if (common < own->prefix_bits)
                continue;
            hosts++;
            bits += (uint64_t)common / 8; /* sites number their rails by whole bytes */
        }
    }
    return hosts << 32 | bits;
}

/* Makes the best pair that is left. On one flat subnet all tie, and so they pair in order. */
static bool pair_by_subnet(struct pairing *pairing, const struct hostfile *file,
                           const struct interfaces *interfaces, const uint64_t *scores)
{
    const struct interface *best = NULL;
    uint64_t best_score = 0;
    size_t best_rail = 0;
    for (size_t rail = 0; rail < file->rail_count; rail++) {
        for (size_t i = 0; !pairing->of_rail[rail] && i < interfaces->count; i++) {
            if (scores[rail * interfaces->count + i] <= best_score ||
                is_paired(pairing, &interfaces->items[i]))
                continue;
            best = &interfaces->items[i];
            best_score = scores[rail * interfaces->count + i];
            best_rail = rail;
        }
    }
    if (best)
        pairing->of_rail[best_rail] = best;
    return best != NULL;
}

static void pair_by_subnets(struct pairing *pairing, const struct hostfile *file,
                            const struct interfaces *interfaces, const bool *is_excluded)
{
    uint64_t *scores = memory_new(file->rail_count * interfaces->count, sizeof(*scores));
    for (size_t rail = 0; rail < file->rail_count; rail++)
        for (size_t i = 0; i < interfaces->count; i++)
            if (interfaces->items[i].is_rail && !is_excluded[rail])
                scores[rail * interfaces->count + i] = score(file, rail, &interfaces->items[i]);
    while (pair_by_subnet(pairing, file, interfaces, scores))
        continue;
    free(scores);
}

static bool pair_by_order(struct pairing *pairing, const struct hostfile *file,
                          const struct interfaces *interfaces, bool chosen, struct error *error)
{
    struct buffer names = {0};
    size_t free_rails = 0, free_interfaces = 0, rail = 0;
    for (size_t i = 0; i < file->rail_count; i++)
        free_rails += !pairing->of_rail[i];
    /* Where subnets paired some, an interface that is left over is the management one. */
    if (!chosen && free_rails < file->rail_count)
        return true;
    VECTOR_EACH (interface, interfaces) {
        if (!interface->is_rail || is_paired(pairing, interface))
            continue;
        free_interfaces++;
        buffer_join(&names, ",", interface->name);
        while (rail < file->rail_count && pairing->of_rail[rail])
            rail++;
        if (rail < file->rail_count)
            pairing->of_rail[rail] = interface;
    }
    pairing->is_by_order = free_interfaces > 0;
    const bool good = free_interfaces == free_rails || (chosen && !free_interfaces);
    if (!good && !free_interfaces)
        error_set(error, "no local rail: no interface with an address belongs to an RDMA device or "
                         "is named ib*, mlx*, ens* or eth*; name the rails with -I");
    else if (!good)
        error_set(
            error,
            "can't pair %.500s with the host file's %zu rail%s, by a row or by subnet; add this "
            "host's row, or give -I an interface for each rail, in order",
            buffer_text(&names), file->rail_count, file->rail_count == 1 ? "" : "s");
    buffer_free(&names);
    return good;
}

bool pairing_find(struct pairing *pairing, const struct hostfile *file,
                  const struct interfaces *interfaces, bool chosen, struct error *error)
{
    bool is_excluded[HOSTFILE_RAIL_MAX] = {0};
    *pairing = (struct pairing){.own_row = find_own_row(file, interfaces)};
    for (size_t rail = 0; pairing->own_row != NO_ROW && rail < file->rail_count; rail++) {
        const struct interface *owner = interfaces_find_owner(
            interfaces, hostfile_address(file, (size_t)pairing->own_row, rail));
        is_excluded[rail] = owner && chosen && !owner->is_rail;
        pairing->of_rail[rail] = is_excluded[rail] ? NULL : owner;
    }
    pair_by_subnets(pairing, file, interfaces, is_excluded);
    return pair_by_order(pairing, file, interfaces, chosen, error);
}
