// SPDX-License-Identifier: GPL-2.0-or-later
/* What an adapter's node description says about its host. */
#ifndef IBTOP_FABRIC_DESCRIPTION_H
#define IBTOP_FABRIC_DESCRIPTION_H

#include <stdbool.h>

enum {
    DESCRIPTION_PART_SIZE = 136
};

struct placement {
    char host[DESCRIPTION_PART_SIZE], device[DESCRIPTION_PART_SIZE]; /* "" if unknown */
};

/* Whether it is empty or the firmware's own, because no host has set it. */
bool description_is_default(const char *description);
/* From "gpu17 mlx5_3", "gpu17 HCA-4", "gpu17-mlx5_3" or "gpu17". */
struct placement description_place(const char *description);

#endif
