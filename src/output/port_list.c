// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/port_list.h"

#include "base/table.h"
#include "source/port_facts.h"
#include "source/port_reader.h"

static void add_port(struct table *table, const struct sysroot *root, const struct port *port,
                     enum source_choice choice)
{
    static const enum fact facts[] = {FACT_GUID, FACT_FIRMWARE, FACT_NETDEV, FACT_ADDRESSES,
                                      FACT_NUMA};
    struct port_reader reader;
    char rate[LINK_TEXT_SIZE];
    port_reader_init(&reader, root, port, choice);
    port_reader_open(&reader, clock_now_ns());
    struct link link = reader.link.link;
    if (link.state != LINK_DOWN)
        port_read_physical(root, port, &link);
    struct subject *subject = port_describe(root, port);
    table_add(table, "%s", port->name);
    table_add(table, "%s", link_state_names[link.state]);
    table_add(table, "%s", link_physical_names[link.physical]);
    table_add(table, "%s", link_layer_names[port->layer]);
    table_add(table, "%s", link_format_rate(rate, &link));
    table_add(table, link.lid ? "%u" : "-", link.lid);
    for (size_t i = 0; i < LENGTH(facts); i++)
        table_add(table, "%s", subject_fact(subject, facts[i]));
    table_add(table, "%s", port_reader_source(&reader));
    subject_release(subject);
    port_reader_close(&reader);
}

void port_list_add(const struct sysroot *root, const struct selection *selection,
                   const struct ports *ports, enum source_choice choice, bool header,
                   struct buffer *out)
{
    static const char *const headings[] = {"PORT",   "STATE",     "PHYSICAL", "LAYER",
                                           "RATE",   "LID",       "GUID",     "FIRMWARE",
                                           "NETDEV", "ADDRESSES", "NUMA",     "SOURCE"};
    struct table table = {.alignment = "lllllrllllrl"};
    enum port_standing standing = STANDING_NAMED;
    for (size_t i = 0; header && i < LENGTH(headings); i++)
        table_add(&table, "%s", headings[i]);
    VECTOR_EACH (port, ports)
        if (selection_takes(selection, ports, port, &standing) &&
            (standing != STANDING_DORMANT || traffic_sysfs_has_counted(root, port)))
            add_port(&table, root, port, choice);
    table_render(&table, out);
}
