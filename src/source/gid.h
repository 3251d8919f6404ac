// SPDX-License-Identifier: GPL-2.0-or-later
/* The GID that a RoCE port's traffic should use. */
#ifndef IBTOP_SOURCE_GID_H
#define IBTOP_SOURCE_GID_H

#include "source/port.h"

struct gid_choice {
    int index; /* -1 if the port has none */
    bool is_v2, is_link_local;
};

/*
 * RoCE v2 before v1; then IPv4, then a routable IPv6 address, then the link-local one. False, with
 * errno set, if the table can't be listed.
 */
bool gid_choose(const struct sysroot *root, const struct port *port, struct gid_choice *best);

#endif
