// SPDX-License-Identifier: GPL-2.0-or-later
/* Sums a port's named counters into metrics: one metric can have parts in several places. */
#ifndef IBTOP_SOURCE_TALLY_H
#define IBTOP_SOURCE_TALLY_H

#include "model/sample.h"

/* A zeroed tally is empty. */
struct tally {
    struct tally_entry {
        uint64_t sum;
        uint64_t parts, earlier_parts; /* which names are in the sum; 0 for none */
        enum value_status failure;     /* VALUE_KNOWN if no part has failed */
    } entries[METRIC_COUNT];
};

void tally_add(struct tally *tally, enum metric_id metric, const char *name, uint64_t value);
/* A part can't be read, so the sum is unknown. */
void tally_spoil(struct tally *tally, enum metric_id metric, enum value_status status);
/* Adds the sums that `groups` asks for to the sample's latest reading, and starts again. */
void tally_put(struct tally *tally, metric_groups groups, struct sample *sample);

#endif
