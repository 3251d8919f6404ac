// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/sender.h"

#include "base/text.h"
#include "source/port_facts.h"

#include <string.h>

static void set(struct local_rail *rail, enum rail_fact fact, const char *value)
{
    text_make_word(text_copy(rail->facts[fact], sizeof(rail->facts[fact]), value));
}

static void describe_port(struct local_rail *rail, const struct sysroot *root,
                          const struct port *port)
{
    struct subject *subject = port_describe(root, port);
    struct link link = {0};
    port_read_state(root, port, &link);
    port_read_physical(root, port, &link);
    set(rail, RAIL_DEVICE, port->name);
    set(rail, RAIL_GUID, subject_fact(subject, FACT_GUID));
    set(rail, RAIL_STATE, link_state_names[link.state]);
    set(rail, RAIL_PHYSICAL, link_physical_names[link.physical]);
    subject_release(subject);
}

void sender_describe(struct sender *sender, const struct ping_plan *plan,
                     const struct sysroot *root)
{
    sender->own_row = plan->pairing.own_row;
    for (size_t i = 0; i < plan->file->rail_count; i++) {
        const struct interface *interface = plan->pairing.of_rail[i];
        const struct address *like = hostfile_address(plan->file, 0, i);
        const struct address other = {.family = like->family == AF_INET ? AF_INET6 : AF_INET};
        const struct address sources[] = {ping_plan_source(plan, i, like),
                                          ping_plan_source(plan, i, &other)};
        struct local_rail *rail = &sender->rails[i];
        char text[ADDRESS_TEXT_SIZE];
        rail->is_used = interface || !plan->options->interfaces;
        if (!interface)
            continue;
        if (interface->has_port)
            describe_port(rail, root, &interface->port);
        set(rail, RAIL_INTERFACE, interface->name);
        set(rail, RAIL_CARRIER,
            !interface->is_up        ? "down"
            : interface->has_carrier ? "up"
                                     : "no-carrier");
        set(rail, RAIL_ADDRESS, address_format(text, &sources[0]));
        set(rail, RAIL_OTHER_ADDRESS, address_format(text, &sources[1]));
    }
}

const char *local_rail_address(const struct local_rail *rail, const struct address *target)
{
    for (size_t fact = RAIL_ADDRESS; fact <= RAIL_OTHER_ADDRESS; fact++)
        if (*rail->facts[fact] &&
            (strchr(rail->facts[fact], ':') != NULL) == (target->family == AF_INET6))
            return rail->facts[fact];
    return "";
}
