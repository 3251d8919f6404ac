// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What passes between a launch and its agents. Out goes a ticket, as the value of --agent after
 * "NAME:". Back come frames: short lines of '~', a kind and text, which no launcher splits and no
 * login script's output can pass for.
 */
#ifndef IBTOP_CLUSTER_PROTOCOL_H
#define IBTOP_CLUSTER_PROTOCOL_H

#include "base/buffer.h"
#include "base/error.h"
#include "base/memory.h"

/* In place of the name: send FRAME_WHO, and find "TOKEN NAME" on stdin. */
#define NAME_ON_REQUEST "?"
/* In place of the ticket: it is the first line of stdin. */
#define TICKET_ON_INPUT "-"

enum {
    FRAME_MARK = '~',
    FRAME_TEXT_MAX = 900 /* srun cuts lines at 1,024 bytes */
};

enum frame_kind {
    FRAME_NODE = 'n', /* from the shell: its Slurm node's name, if any */
    FRAME_WHO = '?',  /* a token */
    FRAME_STARTED = 's',
    FRAME_PART = '+', /* stdout that goes on in the next frame; a '.' ends the text */
    FRAME_LINE = '>', /* the end of a line of stdout; the same */
    FRAME_MESSAGE = '!',
    FRAME_STATUS = '=', /* from the shell: the agent's exit status */
};

struct ticket {
    int64_t timeout_ns;
    char *payload;
    struct strings arguments;
};

/* One line of printable ASCII, without the characters that any shell or launcher reads in quotes.
 */
void ticket_write(const struct ticket *ticket, struct buffer *out);
/* Call ticket_free afterwards, whatever the result. */
bool ticket_parse(struct ticket *ticket, const char *text, struct error *error);
void ticket_free(struct ticket *ticket);

#endif
