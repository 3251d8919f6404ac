// SPDX-License-Identifier: GPL-2.0-or-later
/* Verbs' port events, which tell of a changed link without a query. */
#ifndef IBTOP_SOURCE_PORT_EVENTS_H
#define IBTOP_SOURCE_PORT_EVENTS_H

#include "source/port.h"

/* Zeroed, it is closed, and has no events. */
struct port_events {
    struct ibv_context *context;
    uint32_t port;
};

/* Whether listening is harmless: an open context keeps most drivers from being unloaded. */
bool port_events_are_safe(const struct sysroot *root, const struct port *port);
/* False where there is no provider or permission, or if many are open already. */
bool port_events_open(struct port_events *events, const struct port *port);
/* Whether the link may have changed since the last call. Closes itself when the device goes. */
bool port_events_take(struct port_events *events);
void port_events_close(struct port_events *events);

#endif
