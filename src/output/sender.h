// SPDX-License-Identifier: GPL-2.0-or-later
/* --send: each raw sample as a JSON line on stdout, for the ibtop that merges many hosts. */
#ifndef IBTOP_OUTPUT_SENDER_H
#define IBTOP_OUTPUT_SENDER_H

#include "session/session.h"

struct output *sender_new(metric_groups groups, metric_groups slow_groups, struct error *error);

#endif
