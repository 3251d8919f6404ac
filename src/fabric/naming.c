// SPDX-License-Identifier: GPL-2.0-or-later
/* The names of nodes, and the subjects of links. */
#include "base/number.h"
#include "base/text.h"
#include "fabric/description.h"
#include "fabric/subnet.h"

#include <inttypes.h>
#include <string.h>

enum {
    NAME_SIZE = NAME_MAP_NAME_MAX + 32
};

static const char *format_guid(char out[NUMBER_TEXT_SIZE], uint64_t guid)
{
    return text_format(out, NUMBER_TEXT_SIZE, "0x%016" PRIx64, guid);
}

static char *plain_name(const struct subnet *subnet, const struct node *node)
{
    char name[NAME_SIZE];
    const char *mapped = name_map_find(&subnet->name_map, node->facts.key.guid);
    char *word = text_make_word(
        text_trim(text_copy(name, sizeof(name), mapped ? mapped : node->facts.description)));
    return memory_copy_text(*word ? word : format_guid(name, node->facts.key.guid));
}

void subnet_name_nodes(struct subnet *subnet)
{
    VECTOR(struct node *) named = {0};
    VECTOR_EACH (entry, &subnet->nodes) {
        struct node *node = *entry;
        if (node->name)
            continue;
        node->name = plain_name(subnet, node);
        const struct node *owner = map_get(&subnet->by_name, node->name);
        if (!owner)
            map_put(&subnet->by_name, node->name, node);
        else if (owner->facts.key.guid != node->facts.key.guid)
            map_put(&subnet->shared_names, node->name, node);
        VECTOR_PUSH(&named, node);
    }
    VECTOR_EACH (entry, &named) {
        struct node *node = *entry;
        char guid[NUMBER_TEXT_SIZE], *plain = node->name;
        node->is_namesake = map_get(&subnet->shared_names, plain) != NULL;
        if (!node->is_namesake)
            continue;
        node->name = memory_format("%s@%s", plain, format_guid(guid, node->facts.key.guid));
        free(plain);
    }
    VECTOR_FREE(&named);
}

static void set_number(struct subject *subject, enum fact fact, uint32_t number)
{
    char text[NUMBER_TEXT_SIZE];
    number_format_u64(text, number);
    subject_set(subject, fact, number ? text : NULL);
}

static const char *kind_of(const struct node *node)
{
    return node_is_switch(node) ? "switch" : "adapter";
}

/* Adapters that all call themselves "localhost HCA-1" are not in one host. */
static void set_host(const struct subnet *subnet, const struct node *node, struct subject *subject)
{
    const char *mapped = name_map_find(&subnet->name_map, node->facts.key.guid);
    const struct placement described = description_place(node->facts.description);
    const struct placement place = mapped ? description_place(mapped) : described;
    if (!node->is_namesake || !text_starts_with(place.host, "localhost"))
        subject_set(subject, FACT_HOST, place.host);
    subject_set(subject, FACT_DEVICE, *place.device ? place.device : described.device);
}

static struct subject *new_subject(const struct subnet *subnet, const struct cable *cable)
{
    char text[NAME_SIZE + NUMBER_TEXT_SIZE];
    const struct node *node = cable->near->node;
    struct subject *subject = subject_new(
        SUBJECT_LINK, text_format(text, sizeof(text), "%s:%u", node->name, cable->near->number));
    subject_set(subject, FACT_NODE, node->name);
    subject_set(subject, FACT_NODE_KIND, kind_of(node));
    subject_set(subject, FACT_GUID, format_guid(text, node->facts.port_guid));
    subject_set(subject, FACT_SOURCE, "mad");
    set_number(subject, FACT_PORT, cable->near->number);
    if (!node_is_switch(node))
        set_host(subnet, node, subject);
    if (cable->best_bits_per_s) {
        number_format_fixed(text, (double)cable->best_bits_per_s / 1e9, 1);
        subject_set(subject, FACT_BEST_RATE, text);
    }
    if (cable->far) {
        subject_set(subject, FACT_PEER_NODE, cable->far->node->name);
        subject_set(subject, FACT_PEER_KIND, kind_of(cable->far->node));
        set_number(subject, FACT_PEER_PORT, cable->far->number);
        set_number(subject, FACT_PEER_LID, cable->far->node->facts.lid);
    }
    return subject;
}

void subnet_describe(struct subnet *subnet, struct cable *cable)
{
    if (!cable->is_outdated)
        return;
    struct subject *old = cable->subject;
    cable->subject = new_subject(subnet, cable);
    cable->is_outdated = false;
    if (old && strcmp(old->name, cable->subject->name) != 0)
        VECTOR_PUSH(&subnet->replaced, old);
    else
        subject_release(old);
}
