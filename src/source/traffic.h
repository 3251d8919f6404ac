// SPDX-License-Identifier: GPL-2.0-or-later
/* One reading of a port's four traffic counters, by either source. */
#ifndef IBTOP_SOURCE_TRAFFIC_H
#define IBTOP_SOURCE_TRAFFIC_H

#include "model/sample.h"

enum source_choice {
    SOURCE_AUTO,
    SOURCE_MAD,
    SOURCE_SYSFS
};

struct traffic {
    struct datum data[TRAFFIC_COUNTERS]; /* by metric */
    int64_t before_ns, after_ns;
    bool is_repeat;      /* the kernel's cache gave the last reading again */
    bool device_lost;    /* the files or the umad device belong to a device that has gone */
    const char *problem; /* lasts as long as the source; or NULL */
};

static inline void traffic_set_unknown(struct traffic *traffic, enum value_status status,
                                       const char *problem)
{
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        traffic->data[i] = (struct datum){.metric = (uint8_t)i, .status = (uint8_t)status};
    traffic->problem = problem;
}

static inline bool traffic_is_known(const struct traffic *traffic)
{
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        if (traffic->data[i].status == VALUE_KNOWN)
            return true;
    return false;
}

#endif
