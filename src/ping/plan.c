// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/plan.h"

#include "ping/icmp.h"

#include <errno.h>

struct address ping_plan_source(const struct ping_plan *plan, size_t rail,
                                const struct address *target)
{
    const struct interface *interface = plan->pairing.of_rail[rail];
    const int32_t row = plan->pairing.own_row;
    const struct address *like =
        hostfile_address(plan->file, row == NO_ROW ? 0 : (size_t)row, rail);
    if (!interface)
        return (struct address){0};
    return interface_pick_address(interface, like->family == target->family ? like : target);
}

struct neighbour_key ping_plan_key(const struct ping_plan *plan, const struct ping_link *link)
{
    return (struct neighbour_key){*hostfile_address(plan->file, link->host, link->to),
                                  plan->pairing.of_rail[link->from]->index};
}

static void add_link(struct ping_plan *plan, size_t host, size_t from, size_t to)
{
    const struct interface *interface = plan->pairing.of_rail[from];
    const struct address *target = hostfile_address(plan->file, host, to);
    struct ping_link link = {.host = (uint32_t)host, .from = (uint8_t)from, .to = (uint8_t)to};
    if ((int32_t)host == plan->pairing.own_row) {
        /* The kernel ignores an ARP request that comes from one of its own addresses. */
        const struct interface *owner = interfaces_find_owner(&plan->interfaces, target);
        if (owner && owner != interface)
            return;
        link.is_own = owner != NULL;
    }
    if (!interface || !interface->is_up || !interface->has_carrier) {
        link.status = PING_FAILED;
        link.cause = !interface ? ENODEV : interface->is_up ? ENOLINK : ENETDOWN;
    } else {
        plan->families[family_index(target)].family = target->family;
        plan->families[family_index(target)].interface_index = interface->index;
    }
    VECTOR_PUSH(&plan->links, link);
}

static bool list_links(struct ping_plan *plan, struct error *error)
{
    const size_t hosts = plan->file->names.count, rails = plan->file->rail_count;
    const bool full_mesh = plan->options->full_mesh;
    if (hosts * rails * (full_mesh ? rails : 1) > PING_LINK_MAX)
        return error_set(error, "that is more than %d links; split the host file", PING_LINK_MAX);
    /* Each sender starts after its own row, so that no host hears from all of them at once. */
    const size_t first = plan->options->senders ? (size_t)(plan->pairing.own_row + 1) : 0;
    for (size_t i = 0; i < hosts; i++)
        for (size_t to = 0; to < rails; to++)
            for (size_t from = full_mesh ? 0 : to; from < (full_mesh ? rails : to + 1); from++)
                if (plan->pairing.of_rail[from] || !plan->options->interfaces)
                    add_link(plan, (first + i) % hosts, from, to);
    return true;
}

static void note_doubts(struct ping_plan *plan)
{
    struct address ignored;
    if (plan->pairing.is_by_order && !plan->options->interfaces)
        strings_add(&plan->notes, "neither a row nor a subnet says which interface serves which "
                                  "rail, so they are paired in order; -I sets another order");
    if (address_parse(plan->file->names.items[0], &ignored))
        strings_add(&plan->notes, "the host file's first column holds addresses: they are taken "
                                  "as names, and not probed");
}

bool ping_plan_make(struct ping_plan *plan, const struct ping_options *options,
                    const struct hostfile *file, const struct sysroot *root, struct error *error)
{
    const bool chosen = options->interfaces != NULL;
    *plan = (struct ping_plan){.options = options, .file = file};
    if (!interfaces_list(root, &plan->interfaces, error) ||
        (chosen && !interfaces_choose(&plan->interfaces, options->interfaces, error)) ||
        !pairing_find(&plan->pairing, file, &plan->interfaces, chosen, error) ||
        !list_links(plan, error))
        return false;
    for (size_t i = 0; i < FAMILY_COUNT; i++)
        if (plan->families[i].family && !icmp_check_access(plan->families[i].family, error))
            return false;
    note_doubts(plan);
    return ping_plan_pace(plan, error);
}

void ping_plan_free(struct ping_plan *plan)
{
    interfaces_free(&plan->interfaces);
    VECTOR_FREE(&plan->links);
    free(plan->had_entry);
    strings_free(&plan->notes);
}
