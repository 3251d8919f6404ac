// SPDX-License-Identifier: GPL-2.0-or-later
/* A local port's InfiniBand error counters and PortXmitWait, from the source of its traffic. */
#ifndef IBTOP_SOURCE_HEALTH_PMA_H
#define IBTOP_SOURCE_HEALTH_PMA_H

#include "source/port_reader.h"
#include "source/probe.h"

/* Zeroed, it is ready. */
struct health_pma {
    struct counter_file files[METRIC_COUNT];
    bool looked_for[METRIC_COUNT];
    struct backoff backoff; /* of the agent */
};

/* Adds those of the tick's groups to the sample's latest reading. Returns link_downed's datum. */
struct datum health_pma_read(struct health_pma *pma, struct port_reader *reader,
                             const struct tick *tick, struct sample *sample);
/* Leaves it ready again. */
void health_pma_close(struct health_pma *pma);

#endif
