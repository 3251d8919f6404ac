// SPDX-License-Identifier: GPL-2.0-or-later
/* The live feed: reads probes on its own threads, and hands each finished sample to the loop. */
#ifndef IBTOP_SAMPLE_SAMPLER_H
#define IBTOP_SAMPLE_SAMPLER_H

#include "sample/feed.h"
#include "source/probe.h"

struct feed *sampler_new(void);
/* Takes the probe over. Only before the feed starts; later, probes add probes through their tick.
 */
void sampler_add(struct feed *feed, struct probe *probe);

#endif
