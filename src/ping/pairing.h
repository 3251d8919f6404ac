// SPDX-License-Identifier: GPL-2.0-or-later
/* Which local interface serves each column of the host file. No I/O. */
#ifndef IBTOP_PING_PAIRING_H
#define IBTOP_PING_PAIRING_H

#include "ping/hostfile.h"
#include "source/interface.h"

enum {
    NO_ROW = -1
};

struct pairing {
    const struct interface *of_rail[HOSTFILE_RAIL_MAX]; /* NULL where this host has none */
    int32_t own_row;                                    /* or NO_ROW */
    bool is_by_order;                                   /* neither a row nor a subnet gave a hint */
};

/* With `chosen`, the user named the rails, and no other interface may be used. */
bool pairing_find(struct pairing *pairing, const struct hostfile *file,
                  const struct interfaces *interfaces, bool chosen, struct error *error);

#endif
