// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/gid.h"

#include "base/number.h"
#include "base/text.h"

#include <limits.h>
#include <string.h>

enum {
    RANK_LINK_LOCAL = 1,
    RANK_IPV6,
    RANK_IPV4,
    RANK_V2 = RANK_IPV4 /* added to one of the others */
};

/* 0 for an empty entry. */
static int rank_address(const char *gid)
{
    if (*gid &&
        (!gid[strspn(gid, "0:")] || strcmp(gid, "fe80:0000:0000:0000:0000:0000:0000:0000") == 0))
        return 0;
    if (text_starts_with(gid, "0000:0000:0000:0000:0000:ffff"))
        return RANK_IPV4;
    return !*gid || text_starts_with(gid, "fe80") ? RANK_LINK_LOCAL : RANK_IPV6;
}

/* The type of an entry that isn't in use fails with EINVAL, and so is not in a captured tree. */
bool gid_choose(const struct sysroot *root, const struct port *port, struct gid_choice *best)
{
    struct strings entries = {0};
    int best_rank = 0;
    *best = (struct gid_choice){.index = -1};
    if (!sysfs_list(root, &entries, "%s/gid_attrs/types", port->path))
        return false;
    for (size_t i = 0; i < entries.count && best_rank < RANK_V2 + RANK_IPV4; i++) {
        const char *entry = entries.items[i];
        char type[32], gid[48];
        uint64_t index = 0;
        if (!number_parse_u64(entry, &index) || index > INT_MAX ||
            !sysfs_read(root, type, sizeof(type), "%s/gid_attrs/types/%s", port->path, entry))
            continue;
        sysfs_read(root, gid, sizeof(gid), "%s/gids/%s", port->path, entry);
        const bool is_v2 = strstr(type, "v2");
        const int address = rank_address(gid), rank = address + (is_v2 ? RANK_V2 : 0);
        if (address && rank > best_rank) {
            *best = (struct gid_choice){(int)index, is_v2, address == RANK_LINK_LOCAL};
            best_rank = rank;
        }
    }
    strings_free(&entries);
    return true;
}
