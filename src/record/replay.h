// SPDX-License-Identifier: GPL-2.0-or-later
/* The feed behind -f. It runs as fast as its outputs take samples, unless a screen steers it. */
#ifndef IBTOP_RECORD_REPLAY_H
#define IBTOP_RECORD_REPLAY_H

#include "record/history.h"
#include "sample/feed.h"

/* Takes the history over. Samples from `from_ns` to `to_ns` are shown, both included. */
struct feed *replay_new(struct history *history, int64_t from_ns, int64_t to_ns);

#endif
