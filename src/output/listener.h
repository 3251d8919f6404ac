// SPDX-License-Identifier: GPL-2.0-or-later
/* The socket that --listen names. */
#ifndef IBTOP_OUTPUT_LISTENER_H
#define IBTOP_OUTPUT_LISTENER_H

#include "base/error.h"

enum {
    ENDPOINT_HOST_SIZE = 256
};

struct endpoint {
    char host[ENDPOINT_HOST_SIZE];
    char port[6]; /* "0" for any free one; "" if none was given */
};

/* PORT, for loopback; or ADDRESS:PORT, with an IPv6 address in brackets. */
bool endpoint_parse(struct endpoint *endpoint, const char *text, struct error *error);
/* A listening socket that doesn't block, or -1. Where the port was free to choose, it says which.
 */
int listener_open(const struct endpoint *endpoint, struct error *error);

#endif
