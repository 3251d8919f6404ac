// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines in which a launched `ibtop ping` reports to its caller. */
#ifndef IBTOP_PING_WIRE_H
#define IBTOP_PING_WIRE_H

#include "ping/sender.h"

enum wire_kind {
    WIRE_RAIL,     /* rail OWN_ROW RAIL FACT... */
    WIRE_PROGRESS, /* progress FINISHED FAILED TOTAL */
    WIRE_LINK,     /* link HOST FROM TO STATUS OWN CAUSE SENT RECEIVED MIN MEAN MAX MDEV (ns) */
    WIRE_END       /* end LINKS */
};

struct wire_message {
    enum wire_kind kind;
    int32_t own_row;
    size_t rail_index;
    struct local_rail rail;
    size_t finished, failed, total;
    struct ping_link link;
};

void wire_write(const struct wire_message *message, struct buffer *out);
/* False unless it is well formed, and its hosts and rails are in `file`. Changes `line`. */
bool wire_parse(char *line, const struct hostfile *file, struct wire_message *message);

#endif
