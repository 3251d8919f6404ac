// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/topology.h"

#include "base/table.h"
#include "base/text.h"
#include "check/pci_path.h"
#include "check/port_use.h"

#include <string.h>

/* The parts just below a bridge; below "", the root ports of one NUMA node. */
static struct parts list_children(const struct inventory *inventory, const char *parent,
                                  const char *node)
{
    static const enum part_kind kinds[] = {PART_GPU, PART_ADAPTER, PART_BRIDGE};
    struct parts children = {0};
    for (size_t i = 0; i < LENGTH(kinds); i++)
        VECTOR_EACH (part, &inventory->parts[kinds[i]])
            if (part_is(*part, TRAIT_PARENT, parent) && strcmp((*part)->name, parent) != 0 &&
                (*parent || strcmp(part_text(*part, TRAIT_NUMA), node) == 0))
                VECTOR_PUSH(&children, *part);
    return children;
}

static void describe_device(const struct judge *judge, const struct part *device,
                            struct buffer *out)
{
    buffer_format(out, "%s  %s", part_text(device, TRAIT_LABEL), device->name);
    if (part_knows(device, TRAIT_GENERATION) && part_knows(device, TRAIT_WIDTH))
        buffer_format(out, "  Gen%s x%s", part_text(device, TRAIT_GENERATION),
                      part_text(device, TRAIT_WIDTH));
    if (part_knows(device, TRAIT_MODEL))
        buffer_format(out, "  %s", part_text(device, TRAIT_MODEL));
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT])
        if (part_is(*port, TRAIT_PCI, device->name))
            buffer_format(out, "  %s",
                          part_text(*port, port_is_up(*port) ? TRAIT_RATE_TEXT : TRAIT_STATE));
    buffer_add_char(out, '\n');
}

static void draw_children(const struct judge *judge, const struct parts *children, size_t depth,
                          struct buffer *margin, struct buffer *out);

/* A bridge with one thing below it tells nothing, and is passed over. */
static void draw_part(const struct judge *judge, const struct part *part, size_t depth,
                      struct buffer *margin, struct buffer *out)
{
    if (part->kind != PART_BRIDGE || depth >= PATH_LENGTH_MAX) {
        describe_device(judge, part, out);
        return;
    }
    struct parts children = list_children(judge->inventory, part->name, "");
    if (children.count == 1) {
        draw_part(judge, *children.items, depth + 1, margin, out);
    } else {
        buffer_format(out, "%s %s\n", depth % 2 ? "switch" : "slot", part->name);
        draw_children(judge, &children, depth + 1, margin, out);
    }
    VECTOR_FREE(&children);
}

static void draw_children(const struct judge *judge, const struct parts *children, size_t depth,
                          struct buffer *margin, struct buffer *out)
{
    const size_t width = margin->length;
    for (size_t i = 0; i < children->count; i++) {
        const bool is_last = i + 1 == children->count;
        buffer_format(out, "%s%s", buffer_text(margin), is_last ? "`- " : "|- ");
        buffer_add(margin, is_last ? "   " : "|  ");
        draw_part(judge, children->items[i], depth, margin, out);
        buffer_truncate(margin, width);
    }
}

static void draw_nodes(const struct judge *judge, struct buffer *out)
{
    struct strings nodes = {0};
    struct buffer margin = {0};
    for (enum part_kind kind = PART_ADAPTER; kind <= PART_BRIDGE; kind++)
        VECTOR_EACH (part, &judge->inventory->parts[kind])
            if (part_is(*part, TRAIT_PARENT, ""))
                strings_add(&nodes, part_text(*part, TRAIT_NUMA));
    VECTOR_SORT(&nodes, text_compare_items);
    for (size_t i = 0; i < nodes.count; i++) {
        if (i && strcmp(nodes.items[i - 1], nodes.items[i]) == 0)
            continue;
        struct parts roots = list_children(judge->inventory, "", nodes.items[i]);
        buffer_format(out, "NUMA node %s\n", *nodes.items[i] ? nodes.items[i] : "unknown");
        draw_children(judge, &roots, 0, &margin, out);
        VECTOR_FREE(&roots);
    }
    if (!nodes.count)
        buffer_add(out, "No GPU and no RDMA adapter is on the PCI bus.\n");
    buffer_free(&margin);
    strings_free(&nodes);
}

static const char *describe_way(const struct part *gpu, const struct parts *nearest, size_t shared)
{
    if (!nearest->count)
        return "";
    if (shared >= 2)
        return "a PCIe switch";
    if (!part_knows(gpu, TRAIT_NUMA) || !part_knows(*nearest->items, TRAIT_NUMA))
        return "the host bridge";
    return part_is(*nearest->items, TRAIT_NUMA, part_text(gpu, TRAIT_NUMA))
               ? "the CPU"
               : "the link between NUMA nodes";
}

void topology_draw(struct judge *judge, struct buffer *out)
{
    static const char *const headings[] = {"GPU", "NUMA", "NEAREST ADAPTERS", "THROUGH"};
    struct table table = {.alignment = "lrll"};
    port_use_survey(judge);
    draw_nodes(judge, out);
    if (!judge->inventory->parts[PART_GPU].count)
        return;
    for (size_t i = 0; i < LENGTH(headings); i++)
        table_add(&table, "%s", headings[i]);
    VECTOR_EACH (gpu, &judge->inventory->parts[PART_GPU]) {
        struct parts nearest = {0};
        struct buffer labels = {0};
        const size_t shared = path_nearest_adapters(judge, *gpu, &nearest);
        VECTOR_EACH (adapter, &nearest)
            buffer_join(&labels, ",", part_text(*adapter, TRAIT_LABEL));
        table_add(&table, "%s", part_text(*gpu, TRAIT_LABEL));
        table_add(&table, "%s", part_text(*gpu, TRAIT_NUMA));
        table_add(&table, "%s", buffer_text(&labels));
        table_add(&table, "%s", describe_way(*gpu, &nearest, shared));
        buffer_free(&labels);
        VECTOR_FREE(&nearest);
    }
    buffer_add_char(out, '\n');
    table_render(&table, out);
}
