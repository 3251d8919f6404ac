// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Most of a recording's health counters never move, and taking them in is most of a summary's work.
 * So where no output shows them, those that have lain still for minutes are left out. When one
 * moves again the model first gets its last count, and so finds the same rates and findings.
 */
#ifndef IBTOP_RECORD_THINNING_H
#define IBTOP_RECORD_THINNING_H

#include "base/map.h"
#include "model/sample.h"

/* Zeroed, with `groups` set, it is ready. */
struct thinning {
    metric_groups groups; /* those that may be thinned */
    struct map by_name;
    VECTOR(struct still_row *) by_place;
    struct sample prelude;
};

/* Thins the sample. Returns a partial one that must go before it, or NULL. */
const struct sample *thinning_apply(struct thinning *thinning, struct sample *sample);
void thinning_free(struct thinning *thinning);

#endif
