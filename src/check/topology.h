// SPDX-License-Identifier: GPL-2.0-or-later
/* Draws which GPU is near which adapter and NUMA node. */
#ifndef IBTOP_CHECK_TOPOLOGY_H
#define IBTOP_CHECK_TOPOLOGY_H

#include "check/judge.h"

void topology_draw(struct judge *judge, struct buffer *out);

#endif
