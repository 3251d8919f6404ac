// SPDX-License-Identifier: GPL-2.0-or-later
/* Reading the counters, and noticing those that don't follow from the last ones. */
#include "fabric/subnet.h"

const struct counter subnet_counters[] = {
    {METRIC_RX_PACKETS, "PortRcvPkts"},
    {METRIC_TX_PACKETS, "PortXmitPkts"},
    {METRIC_RX_BYTES, "PortRcvData"},
    {METRIC_TX_BYTES, "PortXmitData"},
    {METRIC_SYMBOL_ERRORS, "SymbolErrorCounter"},
    {METRIC_LINK_RECOVERIES, "LinkErrorRecoveryCounter"},
    {METRIC_LINK_DOWNED, "LinkDownedCounter"},
    {METRIC_RCV_ERRORS, "PortRcvErrors"},
    {METRIC_REMOTE_PHYSICAL_ERRORS, "PortRcvRemotePhysicalErrors"},
    {METRIC_SWITCH_RELAY_ERRORS, "PortRcvSwitchRelayErrors"},
    {METRIC_XMIT_DISCARDS, "PortXmitDiscards"},
    {METRIC_XMIT_CONSTRAINT_ERRORS, "PortXmitConstraintErrors"},
    {METRIC_RCV_CONSTRAINT_ERRORS, "PortRcvConstraintErrors"},
    {METRIC_LINK_INTEGRITY_ERRORS, "LocalLinkIntegrityErrors"},
    {METRIC_BUFFER_OVERRUNS, "ExcessiveBufferOverrunErrors"},
    {METRIC_VL15_DROPPED, "VL15Dropped"},
    {METRIC_XMIT_WAIT, "PortXmitWait"},
};

static uint32_t build_abilities(const void *about, uint32_t id, struct pma_mad *request)
{
    pma_build_request(request, PMA_CLASS_PORT_INFO, 0, id);
    return ((const struct node *)about)->facts.lid;
}

/* A node that refuses the question has only what every node has. */
static void take_abilities(void *context, void *about, const struct answer *answer)
{
    (void)context;
    struct node *node = about;
    node->is_silent = !answer;
    node->has_abilities = answer != NULL;
    node->abilities = answer && pma_is_answer(&answer->mad, PMA_CLASS_PORT_INFO, 0)
                          ? pma_decode_abilities(&answer->mad)
                          : (struct pma_abilities){0};
}

/* Another port's totals would be lower than this one's, or far higher. */
static void follow_traffic(struct end *end, enum metric_id metric, uint64_t raw)
{
    enum {
        MANAGEMENT_WORDS = 1024 /* an idle link still carries these packets */
    };
    const uint64_t last = end->counters[metric].raw, growth = raw - last;
    struct cable *cable = end_cable(end);
    if (raw < last || growth / 2 > end->most_growth + MANAGEMENT_WORDS) {
        end->node->is_confirmed = false;
        if (cable && end == cable->far && end == cable->traffic_end)
            cable->is_doubted = true;
    }
    if (metric != METRIC_RX_PACKETS)
        return;
    if (cable && end->is_receiving && !growth)
        cable->is_quiet = true;
    end->is_receiving = growth != 0;
}

/* What a link could not have carried is no measure for the next reading. */
static void note_growth(struct end *end, const struct answer *answer, uint64_t growth_words)
{
    const struct cable *cable = end_cable(end);
    const double seconds = clock_seconds(answer->after_ns - end->before_ns);
    if (cable && growth_words > end->most_growth &&
        (double)growth_words * 32 <= (double)cable->link.bits_per_s * seconds)
        end->most_growth = growth_words;
}

static void follow_error(struct end *end, size_t index, uint64_t raw)
{
    if (raw == end->counters[index].raw || subnet_counters[index].metric == METRIC_XMIT_WAIT)
        return;
    end->node->is_confirmed = false;
    if (end_cable(end))
        end->cable->is_doubted = true;
}

static void store_counters(struct end *end, enum pma_attribute attribute,
                           const struct answer *answer)
{
    const uint64_t rx_words = end->counters[METRIC_RX_BYTES].raw;
    const uint64_t tx_words = end->counters[METRIC_TX_BYTES].raw;
    const uint32_t earlier = end->ever_read;
    uint32_t found = 0;
    for (size_t i = 0; i < COUNTER_COUNT; i++) {
        enum pma_attribute home = 0;
        pma_attribute_of(subnet_counters[i].metric, end->node->abilities, &home);
        if (home != attribute)
            continue;
        const struct datum datum = pma_decode(&answer->mad, subnet_counters[i].metric);
        if (earlier >> i & 1 && i < TRAFFIC_COUNTERS)
            follow_traffic(end, datum.metric, datum.raw);
        else if (earlier >> i & 1)
            follow_error(end, i, datum.raw);
        end->counters[i] = datum;
        found |= 1U << i;
    }
    end->ever_read |= found;
    end->read_now |= found;
    if (found & earlier & 1) {
        note_growth(end, answer, end->counters[METRIC_RX_BYTES].raw - rx_words);
        note_growth(end, answer, end->counters[METRIC_TX_BYTES].raw - tx_words);
    }
    if (found & 1) {
        end->before_ns = answer->before_ns;
        end->after_ns = answer->after_ns;
    }
}

static void take_counters(struct end *end, enum pma_attribute attribute,
                          const struct answer *answer)
{
    if (!answer)
        return;
    end->node->is_silent = false;
    if (pma_is_answer(&answer->mad, attribute, end->number))
        store_counters(end, attribute, answer);
    else if (!node_is_switch(end->node))
        end->node->is_confirmed = false;
}

static uint32_t build_counters(const struct end *end, enum pma_attribute attribute, uint32_t id,
                               struct pma_mad *request)
{
    pma_build_request(request, attribute, end->number, id);
    return end->node->facts.lid;
}

static uint32_t build_narrow(const void *about, uint32_t id, struct pma_mad *request)
{
    return build_counters(about, PMA_COUNTERS, id, request);
}

static uint32_t build_wide(const void *about, uint32_t id, struct pma_mad *request)
{
    return build_counters(about, PMA_COUNTERS_EXTENDED, id, request);
}

static void take_narrow(void *context, void *about, const struct answer *answer)
{
    (void)context;
    take_counters(about, PMA_COUNTERS, answer);
}

static void take_wide(void *context, void *about, const struct answer *answer)
{
    (void)context;
    take_counters(about, PMA_COUNTERS_EXTENDED, answer);
}

/* A node counts as silent from the first question until its first answer. */
static void ask(struct subnet *subnet, struct node *node, const struct question_kind *kind,
                void *about)
{
    node->is_silent = node->was_asked = true;
    exchange_ask(&subnet->exchange, &node->destination, kind, about);
}

static void ask_abilities(struct subnet *subnet, struct node *node)
{
    static const struct question_kind abilities = {build_abilities, take_abilities};
    if (!node->has_abilities && !node->was_asked)
        ask(subnet, node, &abilities, node);
}

static void ask_counters(struct subnet *subnet, struct end *end, bool traffic, bool errors)
{
    static const struct question_kind narrow = {build_narrow, take_narrow},
                                      wide = {build_wide, take_wide};
    const struct pma_abilities abilities = end->node->abilities;
    if (!end->node->has_abilities) {
        if (traffic || errors)
            ask_abilities(subnet, end->node);
        return;
    }
    if ((traffic && abilities.wide_traffic) || (errors && abilities.wide_errors))
        ask(subnet, end->node, &wide, end);
    if ((traffic && !abilities.wide_traffic) || (errors && !abilities.wide_errors))
        ask(subnet, end->node, &narrow, end);
}

/*
 * Adapters of EDR or later all have 64-bit traffic counters, so a reading of those can stand for
 * the question. Only errors need more to be known.
 */
static bool is_taken_on_trust(const struct node *node, bool errors)
{
    const struct cable *cable = end_cable(node->ends);
    return !errors && !node->has_abilities && !node_is_switch(node) && cable &&
           cable->link.speed >= SPEED_EDR;
}

static void take_late_abilities(void *context, void *about, const struct answer *answer)
{
    struct node *node = about;
    take_abilities(context, node, answer);
    if (answer)
        ask_counters(context, node->ends, true, false);
}

/* A refusal, or a count of no packets at all, proves nothing: then the adapter is asked after all.
 */
static void take_trusted(void *context, void *about, const struct answer *answer)
{
    static const struct question_kind abilities = {build_abilities, take_late_abilities};
    struct end *end = about;
    if (!answer)
        return;
    if (pma_is_answer(&answer->mad, PMA_COUNTERS_EXTENDED, end->number) &&
        pma_decode(&answer->mad, METRIC_RX_PACKETS).raw) {
        end->node->abilities = (struct pma_abilities){.wide_traffic = true};
        take_wide(context, end, answer);
    } else {
        end->node->is_confirmed = false;
        ask(context, end->node, &abilities, end->node);
    }
}

static void ask_near_end(struct subnet *subnet, struct end *end, bool errors)
{
    static const struct question_kind trusted = {build_wide, take_trusted};
    if (is_taken_on_trust(end->node, errors))
        ask(subnet, end->node, &trusted, end);
    else
        ask_counters(subnet, end, true, errors);
}

/* The near end's own counters, unless only the far end's are too wide to fill up. */
static void choose_traffic_end(struct cable *cable)
{
    const struct node *near = cable->near->node;
    const bool far_is_better = cable->far && near->has_abilities && !near->abilities.wide_traffic &&
                               cable->far->node->abilities.wide_traffic;
    const struct end *end = far_is_better ? cable->far : cable->near;
    cable->epoch += end != cable->traffic_end;
    cable->traffic_end = end;
}

static void begin_sweep(struct subnet *subnet, bool errors)
{
    subnet->sweeps++;
    subnet->exchange.has_waited = false;
    subnet->exchange.local_lid = subnet->local ? subnet->local->facts.lid : 0;
    VECTOR_EACH (entry, &subnet->nodes) {
        struct node *node = *entry;
        node->was_silent = node->is_silent;
        node->is_silent = node->is_active = node->was_asked = node->has_moved = false;
        for (uint32_t i = 0; i < node_end_count(node); i++) {
            const struct cable *cable = end_cable(&node->ends[i]);
            node->is_active |= cable && cable->link.state == LINK_UP;
            node->ends[i].read_now = 0;
        }
    }
    /* One that was silent is asked along with the counters, so that the timeouts overlap. */
    VECTOR_EACH (node, &subnet->nodes)
        if ((*node)->is_active && !(*node)->was_silent && !is_taken_on_trust(*node, errors))
            ask_abilities(subnet, *node);
    exchange_run(&subnet->exchange, MAD_PERFORMANCE, NULL);
}

static void ask_idle_ports(struct subnet *subnet, struct node *node)
{
    for (uint32_t i = node->facts.counts_port_zero ? 0 : 1; i < node_end_count(node); i++) {
        const struct cable *cable = end_cable(&node->ends[i]);
        if (!cable || cable->link.state != LINK_UP)
            ask_counters(subnet, &node->ends[i], false, true);
    }
}

void subnet_sweep(struct subnet *subnet, metric_groups groups, bool every_port)
{
    const bool errors = groups & (GROUP_BIT(GROUP_ERRORS) | GROUP_BIT(GROUP_CONGESTION));
    begin_sweep(subnet, errors);
    VECTOR_EACH (entry, &subnet->cables) {
        struct cable *cable = *entry;
        if (cable->link.state != LINK_UP)
            continue;
        choose_traffic_end(cable);
        /* An adapter's own traffic is also what shows that it is alive, and still itself. */
        ask_near_end(subnet, cable->near, errors);
        if (cable->far)
            ask_counters(subnet, cable->far, cable->traffic_end == cable->far, errors);
    }
    VECTOR_EACH (node, &subnet->nodes)
        if (every_port && (*node)->is_active && node_is_switch(*node))
            ask_idle_ports(subnet, *node);
    exchange_run(&subnet->exchange, MAD_PERFORMANCE, subnet);
}
