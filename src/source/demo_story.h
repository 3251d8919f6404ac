// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What happens on the demo's node, as a pure function of time. A job trains in steps; after a
 * healthy start a cable fails, a receiver falls behind, a GPU's memory errs; then all is mended,
 * and the story begins again.
 */
#ifndef IBTOP_SOURCE_DEMO_STORY_H
#define IBTOP_SOURCE_DEMO_STORY_H

#include "model/link.h"

enum {
    DEMO_RAILS = 8,
    DEMO_FIRST_ROCE_RAIL = 6,
    DEMO_SLOTS_PER_S = 10
};

/* One rail and its GPU during one slot of time. Rates are for a second. */
struct demo_scene {
    struct link link;
    double rx_share, tx_share; /* of the link's rate */
    bool is_throttled;         /* it sends evenly, and not in bursts at line rate */
    double symbol_errors, link_downs, xmit_wait, pauses, cnps;
    bool has_stuck_counter;
    double gpu_percent, gpu_celsius, gpu_memory_share;
    bool gpu_needs_remap;
};

struct demo_scene demo_story(unsigned rail, uint64_t slot);

#endif
