// SPDX-License-Identifier: GPL-2.0-or-later
/* The probe that reads every link of an InfiniBand subnet. */
#ifndef IBTOP_FABRIC_FABRIC_PROBE_H
#define IBTOP_FABRIC_FABRIC_PROBE_H

#include "fabric/gateway.h"
#include "fabric/name_map.h"

enum {
    FABRIC_MADS_DEFAULT = 128,
    FABRIC_MADS_MAX = 256
};

struct fabric_settings {
    uint32_t max_mads;
    bool lists_standing;
};

/* Takes over the gateway and the map. */
struct probe *fabric_probe_new(const struct gateway *gateway, const struct name_map *name_map,
                               struct fabric_settings settings);
/* The counters that were above zero at the first sweep; valid once its sample has arrived. */
const struct strings *fabric_probe_standing(const struct probe *probe);

#endif
