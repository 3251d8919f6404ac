// SPDX-License-Identifier: GPL-2.0-or-later
/* Sends and receives MADs through one local port's umad device. Errors are left in errno. */
#ifndef IBTOP_SOURCE_CHANNEL_H
#define IBTOP_SOURCE_CHANNEL_H

#include "source/pma.h"
#include "source/port.h"

struct channel {
    int fd; /* -1 when closed */
    int agent;
    int direct_agent; /* for directed-route SMPs */
};

enum channel_result {
    CHANNEL_REPLY,
    CHANNEL_EXPIRED, /* the request came back unanswered */
    CHANNEL_NOTHING,
    CHANNEL_BROKEN, /* the device has gone */
};

/* For PMA MADs. */
bool channel_open(struct channel *channel, const struct port *port);
/* For SMPs, routed by LID or directed. */
bool channel_open_subnet(struct channel *channel, const struct port *port);
/* The cause and the remedy, for the errno of a failed channel_open. */
const char *channel_explain(int cause);
void channel_close(struct channel *channel);
bool channel_send(const struct channel *channel, const struct pma_mad *request, uint32_t lid,
                  int timeout_ms);
enum channel_result channel_receive(const struct channel *channel, struct pma_mad *reply,
                                    int wait_ms);

#endif
