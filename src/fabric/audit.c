// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A PMA reply doesn't say who sent it. So after each sweep, and before its counters are used, nodes
 * are asked for their GUID: every switch; each adapter whose counters did not follow from its last
 * ones; the others in turn; and all of them as soon as one LID has led to the wrong node.
 */
#include "fabric/subnet.h"

static uint32_t build_identity(const void *about, uint32_t id, struct pma_mad *request)
{
    smp_build_request(request, SMP_NODE_INFO, 0, NULL, id);
    return ((const struct node *)about)->facts.lid;
}

static void take_identity(void *context, void *about, const struct answer *answer)
{
    struct node *node = about;
    const uint8_t *info = answer ? smp_data(&answer->mad, SMP_NODE_INFO) : NULL;
    node->is_confirmed = info && smp_node_guid(info) == node->facts.key.guid &&
                         (node_is_switch(node) || smp_entry_port(info) == node->facts.key.port);
    /* SMPs have no flow control, and a busy switch is slow with them: one miss says little. */
    node->is_silent = !node->is_confirmed && (info || node->missed_check || node->was_silent);
    node->missed_check = !info;
    if (!info || node->is_confirmed)
        return;
    node->has_moved = *(bool *)context = true;
    node->has_abilities = false;
    subnet_set_lid(node, 0);
}

static bool can_be_checked(const struct node *node)
{
    return node->is_active && !node->is_silent;
}

static void check_identity(struct subnet *subnet, struct node *node)
{
    static const struct question_kind identity = {build_identity, take_identity};
    exchange_ask(&subnet->exchange, &node->destination, &identity, node);
}

static void check_identities(struct subnet *subnet, int64_t first_second, int64_t last_second)
{
    VECTOR(struct node *) trusted = {0};
    bool has_impostor = false;
    for (size_t i = 0; i < subnet->nodes.count; i++) {
        struct node *node = subnet->nodes.items[i];
        if (!can_be_checked(node))
            node->is_confirmed = false;
        else if (node_is_switch(node) || !node->is_confirmed ||
                 patrol_is_due(i, first_second, last_second, PATROL_ROUND_S))
            check_identity(subnet, node);
        else
            VECTOR_PUSH(&trusted, node);
    }
    exchange_run(&subnet->exchange, MAD_SUBNET, &has_impostor);
    if (has_impostor) {
        VECTOR_EACH (node, &trusted)
            check_identity(subnet, *node);
        exchange_run(&subnet->exchange, MAD_SUBNET, &has_impostor);
    }
    VECTOR_FREE(&trusted);
}

void subnet_audit(struct subnet *subnet, int64_t now_ns)
{
    const int64_t last_second = now_ns / NS_PER_S;
    const int64_t first_second = (subnet->sweeps > 1 ? subnet->patrol_second : last_second) + 1;
    subnet->patrol_second = last_second;
    subnet->riddles = 0;
    check_identities(subnet, first_second, last_second);
    subnet_inspect(subnet, first_second, last_second);
}
