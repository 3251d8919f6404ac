// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/link_poll.h"

#include "base/text.h"

#include <string.h>

#define QUERY_COST_NS (NS_PER_S / 2)

/* Returns the number of queries. */
static int read_all(const struct sysroot *root, const struct port *port, struct link *link,
                    bool has_state)
{
    if (!has_state)
        port_read_state(root, port, link);
    *link = (struct link){.state = link->state,
                          .layer = port->layer,
                          .physical =
                              link->state == LINK_UNKNOWN ? PHYSICAL_UNKNOWN : PHYSICAL_LINK_UP};
    if (link->state == LINK_DOWN) {
        port_read_physical(root, port, link);
        return 2;
    }
    port_read_rate(root, port, link);
    port_read_lid(root, port, link);
    return 3;
}

/* Reads the one thing that matters now, and the rest only if that has changed. */
static int read_least(struct link_poll *poll, const struct sysroot *root, const struct port *port,
                      enum link_hint hint)
{
    struct link *link = &poll->link;
    const struct link before = *link;
    const bool by_rate = hint == HINT_MOVING && link->state == LINK_UP;
    char text[sizeof(poll->rate_text)];
    if (by_rate && port->layer == LAYER_ETHERNET) {
        port_read_rate(root, port, link);
    } else if (by_rate) {
        counter_file_read_text(&poll->rate_file, root, text, sizeof(text));
        if (!*text || strcmp(text, poll->rate_text) != 0)
            link_parse_rate(link, text_copy(poll->rate_text, sizeof(poll->rate_text), text));
    } else {
        counter_file_read_text(&poll->state_file, root, text, sizeof(text));
        link->state = link_parse_state(text);
    }
    if (link_equals(&before, link))
        return 1;
    *poll->rate_text = '\0';
    return by_rate + read_all(root, port, link, !by_rate);
}

static void poll_now(struct link_poll *poll, const struct sysroot *root, const struct port *port,
                     int64_t now_ns, enum link_hint hint)
{
    const bool was_up = poll->link.state == LINK_UP;
    /* While traffic moves, the rate that is read each time and the traffic itself say most of it.
     */
    const int64_t full_every_ns = (hint == HINT_MOVING && was_up ? 30 : 10) * NS_PER_S;
    const bool full = poll->urgent || !poll->full_ns || now_ns - poll->full_ns >= full_every_ns;
    const int queries =
        full ? read_all(root, port, &poll->link, false) : read_least(poll, root, port, hint);
    /* No event tells of a link that trains and then waits for a subnet manager. */
    const bool told = poll->events.context && poll->link.state == LINK_UP;
    /* Queries that were saved in the last few seconds may be spent now. */
    const int64_t from_ns = now_ns - 4 * QUERY_COST_NS;
    poll->paid_ns = (poll->paid_ns > from_ns ? poll->paid_ns : from_ns) + queries * QUERY_COST_NS;
    poll->next_ns = now_ns + (told ? 10 : 1) * NS_PER_S;
    if (full) {
        poll->full_ns = now_ns;
        *poll->rate_text = '\0';
    }
    poll->drops += was_up && poll->link.state != LINK_UP && poll->link.state != LINK_UNKNOWN;
    poll->urgent = false;
}

void link_poll_open(struct link_poll *poll, const struct sysroot *root, const struct port *port,
                    int64_t now_ns)
{
    *poll = (struct link_poll){.drops = poll->drops, .paid_ns = now_ns - QUERY_COST_NS};
    counter_file_init(&poll->state_file, port->path, "state");
    counter_file_init(&poll->rate_file, port->path, "rate");
    if (port_events_are_safe(root, port))
        port_events_open(&poll->events, port);
    poll_now(poll, root, port, now_ns, HINT_SUSPECT);
}

void link_poll_update(struct link_poll *poll, const struct sysroot *root, const struct port *port,
                      int64_t now_ns, enum link_hint hint)
{
    if (poll->events.context && now_ns >= poll->next_events_ns) {
        poll->next_events_ns = now_ns + NS_PER_S / 10;
        poll->urgent |= port_events_take(&poll->events);
    }
    poll->urgent |= hint == HINT_SUSPECT;
    if (now_ns >= poll->paid_ns && (poll->urgent || now_ns >= poll->next_ns))
        poll_now(poll, root, port, now_ns, hint);
}

void link_poll_close(struct link_poll *poll)
{
    port_events_close(&poll->events);
    counter_file_free(&poll->state_file);
    counter_file_free(&poll->rate_file);
}
