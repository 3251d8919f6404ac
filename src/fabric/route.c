// SPDX-License-Identifier: GPL-2.0-or-later
/* Directed routes from the local port, over the links that are known to be up. */
#include "fabric/subnet.h"

/* Stands for the hop before the local node. */
static const struct end origin;

void subnet_find_routes(struct subnet *subnet)
{
    VECTOR(struct node *) reached = {0};
    VECTOR_EACH (node, &subnet->nodes)
        (*node)->via = NULL;
    if (!subnet->local)
        return;
    subnet->local->via = &origin;
    VECTOR_PUSH(&reached, subnet->local);
    for (size_t next = 0; next < reached.count; next++) {
        const struct node *node = reached.items[next];
        for (const struct end *end = node->ends; end < node->ends + node_end_count(node); end++) {
            const struct cable *cable = end_cable(end);
            if (!cable || !cable->far || !link_is_trained(&cable->link))
                continue;
            struct node *peer = cable_other_end(cable, end)->node;
            if (peer->via || !node_is_switch(peer) || (peer->is_silent && !peer->has_moved))
                continue;
            peer->via = end;
            VECTOR_PUSH(&reached, peer);
        }
    }
    VECTOR_FREE(&reached);
}

bool subnet_route_through(const struct end *end, struct route *route)
{
    uint8_t backwards[SMP_HOPS_MAX];
    for (route->hops = 0; end && end != &origin && route->hops < SMP_HOPS_MAX; end = end->node->via)
        backwards[route->hops++] = (uint8_t)end->number;
    for (size_t i = 0; i < route->hops; i++)
        route->ports[i] = backwards[route->hops - 1 - i];
    return end == &origin;
}
