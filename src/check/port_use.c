// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/port_use.h"

#include "model/link.h"

bool port_is_up(const struct part *port)
{
    return part_is(port, TRAIT_STATE, link_state_names[LINK_UP]);
}

static void keep_faster(const struct part **fastest, const struct part *port)
{
    if (!*fastest || part_number(port, TRAIT_RATE) > part_number(*fastest, TRAIT_RATE))
        *fastest = port;
}

void port_use_survey(struct judge *judge)
{
    judge->fastest_port = judge->fastest_ethernet = NULL;
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT]) {
        if (!part_is(*port, TRAIT_ROLE, "real"))
            continue;
        keep_faster(&judge->fastest_port, *port);
        if (part_is(*port, TRAIT_LAYER, link_layer_names[LAYER_ETHERNET]))
            keep_faster(&judge->fastest_ethernet, *port);
    }
}

bool port_is_named(const struct judge *judge, const struct part *port)
{
    const uint32_t number = (uint32_t)part_number(port, TRAIT_NUMBER);
    VECTOR_EACH (term, judge->devices)
        if ((spec_term_matches_name(term, part_text(port, TRAIT_DEVICE)) ||
             spec_term_matches_name(term, part_text(port, TRAIT_NETDEV))) &&
            spec_term_matches_port(term, number, number <= 1))
            return true;
    return false;
}

/* A slow port of the same model and layer as the fastest is a fault, and is not excused. */
static bool is_lesser_kind(const struct part *port, const struct part *fastest)
{
    const uint64_t rate = part_number(port, TRAIT_RATE);
    if (!fastest || !rate || rate >= part_number(fastest, TRAIT_RATE))
        return false;
    return !part_is(port, TRAIT_LAYER, part_text(fastest, TRAIT_LAYER)) ||
           (part_knows(port, TRAIT_MODEL) && part_knows(fastest, TRAIT_MODEL) &&
            !part_is(port, TRAIT_MODEL, part_text(fastest, TRAIT_MODEL)));
}

enum port_use port_use(const struct judge *judge, const struct part *port)
{
    const bool has_carried = part_number(port, TRAIT_HAS_CARRIED);
    if (part_is(port, TRAIT_ROLE, "nvswitch") || (part_is(port, TRAIT_ROLE, "vf") && !has_carried))
        return USE_IDLE;
    if (port_is_named(judge, port))
        return USE_JOBS;
    if (part_is(port, TRAIT_STATE, link_state_names[LINK_DOWN]) && !has_carried)
        return USE_SPARE;
    return judge->devices->count || is_lesser_kind(port, judge->fastest_port) ? USE_OTHER
                                                                              : USE_JOBS;
}

const struct part *port_of(const struct judge *judge, const struct part *part)
{
    return part->kind == PART_NETDEV
               ? inventory_find(judge->inventory, PART_PORT, part_text(part, TRAIT_PORT))
               : part;
}

bool part_serves_roce(const struct judge *judge, const struct part *part)
{
    const struct part *port = port_of(judge, part);
    bool site_has_roce = false;
    for (enum site_key key = SITE_NETDEV_MTU; key <= SITE_DCQCN; key++)
        site_has_roce |= judge->site->has[key];
    if (!port || port_use(judge, port) != USE_OTHER)
        return part_serves_jobs(judge, part);
    return site_has_roce && !judge->devices->count &&
           !is_lesser_kind(port, judge->fastest_ethernet);
}

bool part_serves_jobs(const struct judge *judge, const struct part *part)
{
    part = port_of(judge, part);
    if (!part || part->kind == PART_PORT)
        return part && port_use(judge, part) == USE_JOBS;
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT])
        if (part_is(*port, TRAIT_PCI, part->name) && port_use(judge, *port) == USE_JOBS)
            return true;
    return false;
}

size_t port_count_up(const struct judge *judge)
{
    size_t count = 0;
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT])
        count += port_is_up(*port) && !part_is(*port, TRAIT_ROLE, "vf") &&
                 port_use(judge, *port) == USE_JOBS;
    return count;
}
