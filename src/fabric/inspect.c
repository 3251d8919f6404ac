// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Following links and LIDs without a new survey. A switch is asked for the state of a port; if that
 * leaves a doubt, a directed SMP through the port asks who is there, and then for that node's LID.
 * Ports are picked by signs of a change, and the others take turns. What this can't settle, such
 * as an unknown neighbour, is counted as a riddle.
 */
#include "fabric/subnet.h"

enum {
    CABLING_ROUND_S = 5 * PATROL_ROUND_S
};

struct inspection {
    struct subnet *subnet;
    /* Each of these may cost a timeout, so only as many are made as can be in flight at once. */
    uint32_t first_visits, repeated_visits;
};

static struct node *neighbour_of(const struct end *end)
{
    const struct end *other = cable_other_end(end->cable, end);
    return other ? other->node : NULL;
}

static uint32_t build_directed(const struct end *end, enum smp_attribute attribute, uint32_t port,
                               uint32_t id, struct pma_mad *request)
{
    struct route route;
    const bool reachable = subnet_route_through(end, &route);
    smp_build_request(request, attribute, port, &route, id);
    return reachable ? SMP_DIRECTED_LID : 0;
}

static uint32_t build_lid(const void *about, uint32_t id, struct pma_mad *request)
{
    return build_directed(about, SMP_PORT_INFO, neighbour_of(about)->facts.key.port, id, request);
}

static void take_lid(void *context, void *about, const struct answer *answer)
{
    const struct subnet *subnet = ((struct inspection *)context)->subnet;
    const uint8_t *info = answer ? smp_data(&answer->mad, SMP_PORT_INFO) : NULL;
    struct node *node = neighbour_of(about);
    if (!info || smp_lid(info) == node->facts.lid)
        return;
    /* It may have taken another's LID. */
    VECTOR_EACH (other, &subnet->nodes)
        if ((*other)->facts.lid == smp_lid(info))
            (*other)->is_confirmed = false;
    subnet_set_lid(node, smp_lid(info));
}

static uint32_t build_neighbour(const void *about, uint32_t id, struct pma_mad *request)
{
    return build_directed(about, SMP_NODE_INFO, 0, id, request);
}

static void take_neighbour(void *context, void *about, const struct answer *answer)
{
    static const struct question_kind lid = {build_lid, take_lid};
    struct subnet *subnet = ((struct inspection *)context)->subnet;
    const uint8_t *info = answer ? smp_data(&answer->mad, SMP_NODE_INFO) : NULL;
    struct end *end = about;
    struct cable *cable = end->cable;
    const struct end *other = cable_other_end(cable, end);
    cable->is_dead_end = !info;
    if (!info) {
        /* Where the neighbour answers by its LID, the route is not what it is thought to be. */
        subnet->riddles += other && other->node->is_confirmed;
    } else if (!other) {
        subnet->riddles++;
    } else if (smp_node_guid(info) != other->node->facts.key.guid ||
               smp_entry_port(info) != other->number) {
        cable->link = (struct link){.state = LINK_GONE, .layer = LAYER_INFINIBAND};
        subnet->riddles++;
    } else {
        cable->is_doubted = false;
        if (!other->node->is_confirmed)
            exchange_ask(&subnet->exchange, &other->node->destination, &lid, end);
    }
}

static void visit_neighbour(struct inspection *inspection, struct end *end)
{
    static const struct question_kind neighbour = {build_neighbour, take_neighbour};
    struct subnet *subnet = inspection->subnet;
    struct node *node = neighbour_of(end);
    const bool is_safe = end->cable->has_turn || (node && node->is_confirmed);
    uint32_t *visits =
        end->cable->is_dead_end ? &inspection->repeated_visits : &inspection->first_visits;
    if (!is_safe && (*visits)++ >= subnet->exchange.limits[MAD_SUBNET].overall)
        return;
    exchange_ask(&subnet->exchange, &(node ? node : end->node)->destination, &neighbour, end);
}

static uint32_t build_port(const void *about, uint32_t id, struct pma_mad *request)
{
    const struct end *end = about;
    smp_build_request(request, SMP_PORT_INFO, end->number, NULL, id);
    return end->node->facts.lid;
}

static void take_port(void *context, void *about, const struct answer *answer)
{
    struct inspection *inspection = context;
    const uint8_t *info = answer ? smp_data(&answer->mad, SMP_PORT_INFO) : NULL;
    struct end *end = about;
    struct cable *cable = end_cable(end);
    if (!info)
        return;
    struct link link = smp_link(info, end->node->facts.speed_fields);
    if (!cable) {
        inspection->subnet->riddles += link_is_trained(&link);
        return;
    }
    /* PortInfo shows FDR10 as QDR; only a survey tells them apart. */
    if (link.speed == SPEED_QDR && cable->link.speed == SPEED_FDR10) {
        link.speed = SPEED_FDR10;
        link.bits_per_s = link_data_rate(link.speed, link.lanes);
    }
    cable->is_doubted |= link.state != cable->link.state;
    cable->is_dead_end &= link.state == cable->link.state;
    cable->is_quiet = false;
    cable->link = link;
    if (link_is_trained(&link) && cable->is_doubted)
        visit_neighbour(inspection, end);
}

/* The switch port that speaks for a link now, or NULL. */
static struct end *witness_of(const struct cable *cable)
{
    if (node_is_switch(cable->near->node) && cable->near->node->is_confirmed)
        return cable->near;
    return cable->far && node_is_switch(cable->far->node) && cable->far->node->is_confirmed
               ? cable->far
               : NULL;
}

static void inspect_port(struct subnet *subnet, struct end *end)
{
    static const struct question_kind port = {build_port, take_port};
    if (end_cable(end))
        end = witness_of(end->cable);
    if (!end || end->inspected == subnet->sweeps)
        return;
    end->inspected = subnet->sweeps;
    exchange_ask(&subnet->exchange, &end->node->destination, &port, end);
}

static uint32_t build_switch(const void *about, uint32_t id, struct pma_mad *request)
{
    smp_build_request(request, SMP_SWITCH_INFO, 0, NULL, id);
    return ((const struct node *)about)->facts.lid;
}

/* The subnet manager clears the change flag as soon as it has seen it, so it is only a hint. */
static void take_switch(void *context, void *about, const struct answer *answer)
{
    struct subnet *subnet = ((struct inspection *)context)->subnet;
    const uint8_t *info = answer ? smp_data(&answer->mad, SMP_SWITCH_INFO) : NULL;
    struct node *node = about;
    if (!info || !node->is_confirmed)
        return;
    const bool is_news = smp_ports_changed(info) && !node->ports_changed;
    const bool has_new_lids = node->top_lid && node->top_lid != smp_top_lid(info);
    node->ports_changed = smp_ports_changed(info);
    node->top_lid = smp_top_lid(info);
    for (uint32_t i = 1; i < node_end_count(node) && (node->ports_changed || has_new_lids); i++) {
        struct cable *cable = end_cable(&node->ends[i]);
        if (cable && is_news)
            cable->is_doubted = true;
        if (node->ports_changed || !cable)
            inspect_port(subnet, &node->ends[i]);
    }
}

static void plan_cable(struct subnet *subnet, struct cable *cable)
{
    const struct node *near = cable->near->node;
    const bool is_silent = !cable->far || near->is_silent || cable->far->node->is_silent;
    struct end *witness = witness_of(cable);
    cable->is_doubted |= is_silent;
    if (witness &&
        (cable->has_turn || cable->is_doubted || cable->is_quiet || cable->link.state != LINK_UP))
        inspect_port(subnet, witness);
    else if (!witness && link_is_trained(&cable->link) && (is_silent || !near->is_active))
        subnet->riddles++;
    else if (cable->far && !node_is_switch(cable->far->node))
        cable->is_doubted = false; /* two adapters, back to back, that have both answered */
}

static void plan_switch(struct subnet *subnet, struct node *node, int64_t first_second,
                        int64_t last_second)
{
    static const struct question_kind switch_info = {build_switch, take_switch};
    exchange_ask(&subnet->exchange, &node->destination, &switch_info, node);
    for (uint32_t i = 1; i < node_end_count(node); i++)
        if (patrol_is_due(i, first_second, last_second, PATROL_ROUND_S) &&
            !end_cable(&node->ends[i]))
            inspect_port(subnet, &node->ends[i]);
}

void subnet_inspect(struct subnet *subnet, int64_t first_second, int64_t last_second)
{
    struct inspection inspection = {.subnet = subnet};
    subnet_find_routes(subnet);
    VECTOR_EACH (node, &subnet->nodes)
        if (node_is_switch(*node) && (*node)->is_confirmed)
            plan_switch(subnet, *node, first_second, last_second);
    for (size_t i = 0; i < subnet->cables.count; i++) {
        struct cable *cable = subnet->cables.items[i];
        cable->is_doubted |= patrol_is_due(i, first_second, last_second, CABLING_ROUND_S);
        cable->has_turn = patrol_is_due(i, first_second, last_second, PATROL_ROUND_S);
        if (cable_is_current(cable))
            plan_cable(subnet, cable);
    }
    exchange_run(&subnet->exchange, MAD_SUBNET, &inspection);
    if (inspection.first_visits > subnet->exchange.limits[MAD_SUBNET].overall)
        subnet->riddles += inspection.first_visits;
    subnet->riddles += !subnet->local || !subnet->local->is_active;
}
