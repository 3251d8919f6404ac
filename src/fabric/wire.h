// SPDX-License-Identifier: GPL-2.0-or-later
/* Where MADs leave and arrive, and the clock that times them. Tests put a model behind it. */
#ifndef IBTOP_FABRIC_WIRE_H
#define IBTOP_FABRIC_WIRE_H

#include "source/channel.h"

enum mad_kind {
    MAD_PERFORMANCE,
    MAD_SUBNET,
    MAD_KIND_COUNT
};

struct wire {
    bool (*send)(struct wire *wire, enum mad_kind kind, const struct pma_mad *request, uint32_t lid,
                 int timeout_ms);
    enum channel_result (*receive)(struct wire *wire, enum mad_kind kind, struct pma_mad *reply,
                                   int wait_ms);
    int64_t (*now_ns)(struct wire *wire);
    bool (*is_stopping)(struct wire *wire);
};

#endif
