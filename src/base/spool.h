// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Text on its way to a descriptor whose reader may stall: a pager, a terminal after Ctrl-S, a dead
 * ssh link. It waits in memory, so that sampling, recording and signals go on.
 */
#ifndef IBTOP_BASE_SPOOL_H
#define IBTOP_BASE_SPOOL_H

#include "base/buffer.h"

#include <stdbool.h>

enum {
    SPOOL_BACKLOG_MB = 16
};

struct spool {
    struct buffer text; /* add to it, then send */
    int fd;             /* to poll for POLLOUT while text is left */
    bool may_stall;     /* a pipe, socket or terminal */
    bool owns_fd;
    size_t torn; /* after a failure: how much of its last line had gone out */
};

void spool_open(struct spool *spool, int fd);
/* Writes what the reader takes now. False, with errno, if a write fails; the text is then dropped.
 */
bool spool_send(struct spool *spool);
/* Writes everything. It fails with EINTR if the reader is stalled and a signal asks for the end. */
bool spool_drain(struct spool *spool);
/* Whether so much waits that a caller who can't wait must leave its text out. */
bool spool_is_full(const struct spool *spool);
void spool_close(struct spool *spool);

/* Tells every spool that such a signal has been taken, and so is no longer pending. */
void spools_hurry(void);

#endif
