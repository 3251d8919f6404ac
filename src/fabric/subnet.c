// SPDX-License-Identifier: GPL-2.0-or-later
/* Merging a survey into what is known. */
#include "fabric/subnet.h"

#include "base/number.h"
#include "base/text.h"
#include "fabric/description.h"

#include <string.h>

enum {
    KEY_SIZE = 2 * NUMBER_TEXT_SIZE
};

static const char *format_key(char out[KEY_SIZE], struct node_key key)
{
    const size_t length = number_format_u64(out, key.guid);
    out[length] = ':';
    number_format_u64(out + length + 1, key.port);
    return out;
}

static void outdate_cables(const struct node *node)
{
    for (uint32_t i = 0; i < node_end_count(node); i++)
        if (node->ends[i].cable)
            node->ends[i].cable->is_outdated = true;
}

void subnet_set_lid(struct node *node, uint32_t lid)
{
    if (node->facts.lid == lid)
        return;
    node->facts.lid = lid;
    node->is_confirmed = false;
    outdate_cables(node);
}

static struct node *add_node(struct subnet *subnet, const struct node_facts *facts)
{
    char key[KEY_SIZE];
    struct node *node = memory_new(1, sizeof(*node));
    node->facts = *facts;
    /* The first sweep follows the first survey at once; a later one may have waited long. */
    node->is_confirmed = !subnet->sweeps;
    node->ends = memory_new(node_end_count(node), sizeof(*node->ends));
    for (uint32_t i = 0; i < node_end_count(node); i++)
        node->ends[i] = (struct end){.node = node, .number = facts->key.port + i};
    map_put(&subnet->by_key, format_key(key, facts->key), node);
    VECTOR_PUSH(&subnet->nodes, node);
    return node;
}

/* A name lasts for the run, unless it was only the firmware's. */
static void update_description(struct node *node, const char *description)
{
    if (!description_is_default(node->facts.description) || description_is_default(description))
        return;
    text_copy(node->facts.description, sizeof(node->facts.description), description);
    free(node->name);
    node->name = NULL;
    outdate_cables(node);
}

static bool adopt_node(struct subnet *subnet, const struct node_facts *facts)
{
    char key[KEY_SIZE];
    struct node *node = map_get(&subnet->by_key, format_key(key, facts->key));
    const bool changed = !node || node->facts.lid != facts->lid;
    if (!node)
        node = add_node(subnet, facts);
    subnet_set_lid(node, facts->lid);
    update_description(node, facts->description);
    node->facts.speed_fields = facts->speed_fields;
    if (facts->is_local)
        subnet->local = node;
    return changed;
}

static struct end *find_end(const struct subnet *subnet, const struct survey_link *link, int side)
{
    char key[KEY_SIZE];
    const struct node *node = map_get(&subnet->by_key, format_key(key, link->nodes[side]));
    const uint32_t index = link->ports[side] - link->nodes[side].port;
    return node && index < node_end_count(node) ? &node->ends[index] : NULL;
}

struct pair {
    struct end *ends[2];
};

static void find_levels(struct subnet *subnet, const struct pair *pairs, size_t count)
{
    VECTOR_EACH (node, &subnet->nodes) {
        (*node)->level = node_is_switch(*node) ? SMP_HOPS_MAX : 0;
        (*node)->adapters = 0;
    }
    for (bool changed = true, is_first = true; changed; is_first = false) {
        changed = false;
        for (size_t i = 0; i < 2 * count; i++) {
            const struct end *from = pairs[i / 2].ends[i % 2], *to = pairs[i / 2].ends[1 - i % 2];
            if (!from || !to)
                continue;
            to->node->adapters += is_first && !node_is_switch(from->node);
            if (to->node->level > from->node->level + 1) {
                to->node->level = from->node->level + 1;
                changed = true;
            }
        }
    }
}

static bool is_nearer(const struct end *end, const struct end *other)
{
    const struct node *a = end->node, *b = other->node;
    if (a->level != b->level)
        return a->level < b->level;
    if (a->adapters != b->adapters)
        return a->adapters > b->adapters;
    return a == b ? end->number < other->number : text_compare(a->name, b->name) <= 0;
}

static struct cable *connect_ends(struct subnet *subnet, struct end *near, struct end *far)
{
    if (!near->named) {
        near->named = memory_new(1, sizeof(*near->named));
        VECTOR_PUSH(&subnet->cables, near->named);
    }
    struct cable *cable = near->cable = near->named;
    if (cable->far && cable->far->cable == cable)
        cable->far->cable = NULL;
    if (far)
        far->cable = cable;
    cable->near = near;
    cable->far = far;
    cable->epoch++;
    cable->is_outdated = true;
    return cable;
}

static bool adopt_link(struct subnet *subnet, const struct survey_link *link, struct pair pair)
{
    struct end *a = pair.ends[0], *b = pair.ends[1];
    if (!a)
        return false;
    struct cable *cable = end_cable(a);
    const bool is_known = cable && (!b || cable_other_end(cable, a) == b);
    if (!is_known)
        cable = !b || is_nearer(a, b) ? connect_ends(subnet, a, b) : connect_ends(subnet, b, a);
    const bool changed = !is_known || cable->link.state != link->link.state;
    cable->is_outdated |= b && cable->best_bits_per_s != link->best_bits_per_s;
    cable->best_bits_per_s = b ? link->best_bits_per_s : cable->best_bits_per_s;
    cable->link = link->link;
    cable->is_surveyed = true;
    /* The survey may be older than what the last audit saw. */
    cable->is_quiet |= changed && subnet->sweeps;
    cable->is_doubted = cable->is_doubted && !b;
    cable->is_dead_end = !b;
    return changed;
}

/* A port whose neighbour has now answered gives way to the row that is named after that one. */
static bool is_replaced(const struct cable *cable)
{
    return !cable->far && !cable_is_current(cable);
}

static bool settle_cables(struct subnet *subnet)
{
    bool changed = false;
    size_t kept = 0;
    VECTOR_EACH (entry, &subnet->cables) {
        struct cable *cable = *entry;
        if (is_replaced(cable)) {
            VECTOR_PUSH(&subnet->replaced, cable->subject);
            cable->near->named = NULL;
            free(cable);
            continue;
        }
        if (!cable->is_surveyed && (link_is_trained(&cable->link) || !cable_is_current(cable))) {
            changed |= cable->link.state != LINK_GONE;
            cable->link = (struct link){.state = LINK_GONE, .layer = LAYER_INFINIBAND};
        }
        cable->is_surveyed = false;
        subnet_describe(subnet, cable);
        subnet->cables.items[kept++] = cable;
    }
    subnet->cables.count = kept;
    return changed;
}

static int compare_cables(const void *left, const void *right)
{
    return text_compare((*(struct cable *const *)left)->subject->name,
                        (*(struct cable *const *)right)->subject->name);
}

bool subnet_adopt(struct subnet *subnet, const struct survey *survey)
{
    const size_t count = survey->links.count;
    struct pair *pairs = memory_new(count, sizeof(*pairs));
    bool changed = false;
    VECTOR_EACH (facts, &survey->nodes)
        changed |= adopt_node(subnet, facts);
    subnet_name_nodes(subnet);
    for (size_t i = 0; i < count; i++)
        for (int side = 0; side < 2; side++)
            pairs[i].ends[side] = find_end(subnet, &survey->links.items[i], side);
    find_levels(subnet, pairs, count);
    /* Links with both ends first: they decide which of the old ones are still current. */
    for (int is_whole = 1; is_whole >= 0; is_whole--)
        for (size_t i = 0; i < count; i++)
            if ((pairs[i].ends[1] != NULL) == is_whole)
                changed |= adopt_link(subnet, &survey->links.items[i], pairs[i]);
    free(pairs);
    changed |= settle_cables(subnet);
    VECTOR_SORT(&subnet->cables, compare_cables);
    return changed;
}

void subnet_free(struct subnet *subnet)
{
    VECTOR_EACH (cable, &subnet->cables) {
        subject_release((*cable)->subject);
        free(*cable);
    }
    VECTOR_EACH (node, &subnet->nodes) {
        free((*node)->name);
        free((*node)->ends);
        free(*node);
    }
    VECTOR_EACH (subject, &subnet->replaced)
        subject_release(*subject);
    VECTOR_FREE(&subnet->cables);
    VECTOR_FREE(&subnet->nodes);
    VECTOR_FREE(&subnet->replaced);
    map_free(&subnet->by_key, NULL);
    map_free(&subnet->by_name, NULL);
    map_free(&subnet->shared_names, NULL);
    name_map_free(&subnet->name_map);
    exchange_free(&subnet->exchange);
}
