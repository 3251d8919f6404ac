// SPDX-License-Identifier: GPL-2.0-or-later
/* Standard output, written in whole lines, and so that a reader who stalls holds nothing up. */
#ifndef IBTOP_OUTPUT_SINK_H
#define IBTOP_OUTPUT_SINK_H

#include "base/spool.h"
#include "session/session.h"

struct sink {
    struct spool spool; /* add whole lines to its text, then flush */
    struct session *session;
    struct watch watch;
    bool closed; /* the reader has left, or a write has failed */
    bool told_of_loss;
};

void sink_open(struct sink *sink, struct session *session);
/* Whether it is a file that has something in it already. */
bool sink_is_appending(void);
/* Whether so much waits for the reader that a live run must leave this sample out. */
bool sink_is_full(struct sink *sink);
/* Writes what the reader takes now; the loop writes the rest. A replay waits instead. */
bool sink_flush(struct sink *sink, struct error *error);
/* Writes everything, unless a signal ends the run while the reader is stalled. */
bool sink_drain(struct sink *sink, struct error *error);
void sink_close(struct sink *sink);

#endif
