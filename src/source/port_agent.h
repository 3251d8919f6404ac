// SPDX-License-Identifier: GPL-2.0-or-later
/* A local port's own performance agent, asked by MAD. */
#ifndef IBTOP_SOURCE_PORT_AGENT_H
#define IBTOP_SOURCE_PORT_AGENT_H

#include "source/channel.h"
#include "source/traffic.h"

struct port_agent {
    struct channel channel;
    uint32_t port, lid;
    struct pma_abilities abilities;
    struct pma_mad traffic_reply; /* the last good one, which may hold error counters too */
    uint32_t last_id;
    int64_t asked_ns; /* when the traffic request in flight was sent, or 0 */
    bool broken;      /* its device has gone */
};

/* Opens the channel and asks what the agent can do. On failure `traffic` says why. */
bool port_agent_open(struct port_agent *agent, const struct port *port, uint32_t lid,
                     struct traffic *traffic);
void port_agent_close(struct port_agent *agent);
/* Sends the traffic request, unless one is in flight. */
void port_agent_ask_traffic(struct port_agent *agent);
/* Asks if need be, and waits up to `wait_ms`. False if the request may still be answered. */
bool port_agent_read_traffic(struct port_agent *agent, int wait_ms, struct traffic *traffic);
/* One query, waited for. */
bool port_agent_query(struct port_agent *agent, enum pma_attribute attribute,
                      struct pma_mad *reply);

static inline bool port_agent_is_open(const struct port_agent *agent)
{
    return agent->channel.fd >= 0;
}

enum {
    PORT_AGENT_TIMEOUT_MS = 1000
};

#endif
