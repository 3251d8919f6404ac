// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/port_agent.h"

#include "base/clock.h"

#include <errno.h>

static const char no_answer[] = "the port's performance agent doesn't answer MADs; see 'dmesg'";

static void send_request(struct port_agent *agent, enum pma_attribute attribute)
{
    struct pma_mad request;
    pma_build_request(&request, attribute, agent->port, ++agent->last_id);
    agent->broken |= !channel_send(&agent->channel, &request, agent->lid, PORT_AGENT_TIMEOUT_MS);
}

/* Passes over what is left of earlier requests. */
static enum channel_result await_reply(struct port_agent *agent, int wait_ms, struct pma_mad *reply)
{
    while (!agent->broken) {
        enum channel_result result =
            channel_receive(&agent->channel, reply, 0); /* mostly there by now */
        if (result == CHANNEL_NOTHING)
            result = channel_receive(&agent->channel, reply, wait_ms);
        agent->broken = result == CHANNEL_BROKEN;
        if (result == CHANNEL_NOTHING || (!agent->broken && pma_id(reply) == agent->last_id))
            return result;
    }
    return CHANNEL_BROKEN;
}

bool port_agent_query(struct port_agent *agent, enum pma_attribute attribute, struct pma_mad *reply)
{
    agent->asked_ns = 0;
    send_request(agent, attribute);
    return await_reply(agent, PORT_AGENT_TIMEOUT_MS, reply) == CHANNEL_REPLY &&
           pma_is_answer(reply, attribute, agent->port);
}

bool port_agent_open(struct port_agent *agent, const struct port *port, uint32_t lid,
                     struct traffic *traffic)
{
    struct pma_mad reply;
    *agent = (struct port_agent){.port = port->number, .lid = lid};
    if (!channel_open(&agent->channel, port)) {
        const int cause = errno;
        traffic_set_unknown(traffic,
                            cause == EACCES || cause == EPERM ? VALUE_DENIED : VALUE_MISSING,
                            channel_explain(cause));
        return false;
    }
    if (!port_agent_query(agent, PMA_CLASS_PORT_INFO, &reply)) {
        traffic_set_unknown(traffic, VALUE_UNREADABLE, no_answer);
        port_agent_close(agent);
        return false;
    }
    agent->abilities = pma_decode_abilities(&reply);
    return true;
}

void port_agent_close(struct port_agent *agent)
{
    channel_close(&agent->channel);
    agent->asked_ns = 0;
}

static enum pma_attribute traffic_attribute(const struct port_agent *agent)
{
    return agent->abilities.wide_traffic ? PMA_COUNTERS_EXTENDED : PMA_COUNTERS;
}

void port_agent_ask_traffic(struct port_agent *agent)
{
    if (agent->asked_ns)
        return;
    agent->asked_ns = clock_now_ns();
    send_request(agent, traffic_attribute(agent));
}

bool port_agent_read_traffic(struct port_agent *agent, int wait_ms, struct traffic *traffic)
{
    struct pma_mad reply;
    port_agent_ask_traffic(agent);
    const enum channel_result result = await_reply(agent, wait_ms, &reply);
    *traffic = (struct traffic){
        .before_ns = agent->asked_ns, .after_ns = clock_now_ns(), .device_lost = agent->broken};
    traffic_set_unknown(traffic, VALUE_UNREADABLE, no_answer);
    if (result == CHANNEL_NOTHING && wait_ms < PORT_AGENT_TIMEOUT_MS)
        return false;
    agent->asked_ns = 0;
    if (result == CHANNEL_REPLY && pma_is_answer(&reply, traffic_attribute(agent), agent->port)) {
        for (enum metric_id metric = 0; metric <= METRIC_TX_BYTES; metric++)
            traffic->data[metric] = pma_decode(&reply, metric);
        traffic->problem = NULL;
        agent->traffic_reply = reply;
    }
    return true;
}
