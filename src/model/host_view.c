// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/host_view.h"

#include <string.h>

static struct host_view *host_of(struct host_views *views, const char *name)
{
    struct host_view *host = views->count ? views->items[views->count - 1] : NULL;
    if ((host && strcmp(host->name, name) == 0) || (host = map_get(&views->by_name, name)))
        return host;
    host = memory_new(1, sizeof(*host));
    host->name = name;
    map_put(&views->by_name, name, host);
    VECTOR_PUSH(views, host);
    return host;
}

static struct rail_view *rail_of(struct host_views *views, const struct row *row)
{
    const char *name = row->subject->name + strcspn(row->subject->name, "/");
    struct rail_view *rail = map_get(&views->rails, name);
    if (!rail) {
        rail = memory_new(1, sizeof(*rail));
        map_put(&views->rails, name, rail);
    }
    return rail;
}

/* Boyer and Moore's vote: a rate that more than half have is the one left standing. */
static void vote(struct rail_view *rail, const struct link *link)
{
    rail->hosts += link->state != LINK_SILENT;
    if (link->state != LINK_UP)
        return;
    rail->up++;
    if (!rail->usual)
        rail->usual_bits_per_s = link->bits_per_s;
    if (rail->usual_bits_per_s == link->bits_per_s)
        rail->usual++;
    else
        rail->usual--;
}

void host_views_build(struct host_views *views, const struct monitor *monitor)
{
    *views = (struct host_views){0};
    VECTOR_EACH (entry, &monitor->rows) {
        const struct row *row = *entry;
        const char *host = row->subject->facts[FACT_HOST];
        if (!host || row->subject->kind != SUBJECT_PORT || row_is_retired(row))
            continue;
        const struct port_view port = {row, rail_of(views, row)};
        struct host_view *view = host_of(views, host);
        VECTOR_PUSH(&view->ports, port);
        vote(port.rail, &row->link);
    }
    VECTOR_EACH (host, views)
        VECTOR_EACH (port, &(*host)->ports)
            port->rail->usual = 0;
    VECTOR_EACH (host, views)
        VECTOR_EACH (port, &(*host)->ports)
            port->rail->usual += port->row->link.state == LINK_UP &&
                                 port->row->link.bits_per_s == port->rail->usual_bits_per_s;
}

void host_views_free(struct host_views *views)
{
    VECTOR_EACH (host, views) {
        VECTOR_FREE(&(*host)->ports);
        free(*host);
    }
    VECTOR_FREE(views);
    map_free(&views->by_name, NULL);
    map_free(&views->rails, free);
}
