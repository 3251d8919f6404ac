// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns what libibnetdisc finds into a survey. */
#include "base/number.h"
#include "base/text.h"
#include "fabric/survey.h"

#include <infiniband/ibnetdisc.h>
#include <string.h>

enum {
    SMP_TIMEOUT_MS = 200,
    SMP_RETRIES = 2,
    MELLANOX_FDR10 = 1
};

bool survey_is_possible(struct error *error)
{
    (void)error;
    return true;
}

static bool is_switch(const ibnd_node_t *node)
{
    return node->type == IB_NODE_SWITCH;
}

static struct node_key key_of(const ibnd_port_t *port)
{
    return (struct node_key){port->node->guid, is_switch(port->node) ? 0 : (uint32_t)port->portnum};
}

/* The PortInfo with a port's LID and capabilities; zeroes if it never came. */
static const uint8_t *managing_info(const ibnd_port_t *port)
{
    static const uint8_t nothing[SMP_DATA_SIZE];
    if (!is_switch(port->node))
        return port->info;
    return port->node->ports[0] ? port->node->ports[0]->info : nothing;
}

static void add_node(const ibnd_fabric_t *fabric, const ibnd_port_t *port, struct survey *survey)
{
    const ibnd_node_t *node = port->node;
    struct node_facts facts = {.key = key_of(port),
                               .port_guid = port->guid,
                               .lid = smp_lid(managing_info(port)),
                               .port_count = is_switch(node) ? (uint32_t)node->numports : 0,
                               .counts_port_zero = node->smaenhsp0,
                               .is_local =
                                   node == fabric->from_node &&
                                   (is_switch(node) || port->portnum == fabric->from_portnum),
                               .speed_fields = smp_speed_fields(managing_info(port))};
    memcpy(facts.description, node->nodedesc, SMP_DATA_SIZE);
    VECTOR_PUSH(&survey->nodes, facts);
}

static bool has_fdr10(const ibnd_port_t *port, enum MAD_FIELDS field)
{
    return mad_get_field((void *)port->ext_info, 0, field) & MELLANOX_FDR10;
}

static struct link link_of(const ibnd_port_t *port)
{
    struct link link = smp_link(port->info, smp_speed_fields(managing_info(port)));
    if (link.speed == SPEED_QDR && has_fdr10(port, IB_MLNX_EXT_PORT_LINK_SPEED_ACTIVE_F)) {
        link.speed = SPEED_FDR10;
        link.bits_per_s = link_data_rate(link.speed, link.lanes);
    }
    return link;
}

static struct port_support support_of(const ibnd_port_t *port)
{
    struct port_support support = smp_support(port->info, smp_speed_fields(managing_info(port)));
    if (has_fdr10(port, IB_MLNX_EXT_PORT_LINK_SPEED_SUPPORTED_F))
        support.speeds |= 1U << SPEED_FDR10;
    return support;
}

static bool comes_first(const ibnd_port_t *port, const ibnd_port_t *peer)
{
    return port->node == peer->node ? port->portnum < peer->portnum
                                    : port->node->guid < peer->node->guid;
}

static void add_link(const ibnd_port_t *port, struct survey *survey)
{
    const ibnd_port_t *peer = port->remoteport;
    if (peer && !comes_first(port, peer))
        return;
    struct survey_link link = {
        .nodes = {key_of(port)}, .ports = {(uint32_t)port->portnum}, .link = link_of(port)};
    if (peer) {
        link.nodes[1] = key_of(peer);
        link.ports[1] = (uint32_t)peer->portnum;
        link.best_bits_per_s = port_support_best_rate(support_of(port), support_of(peer));
        if (!link_is_trained(&link.link))
            link.link = link_of(peer);
    }
    if (peer || link_is_trained(&link.link))
        VECTOR_PUSH(&survey->links, link);
}

static void add_ports(const ibnd_fabric_t *fabric, const ibnd_node_t *node, struct survey *survey)
{
    bool is_listed = false;
    for (int number = 0; number <= node->numports; number++) {
        const ibnd_port_t *port = node->ports[number];
        if (!port)
            continue;
        if (!is_listed)
            add_node(fabric, port, survey);
        is_listed = is_switch(node);
        if (number)
            add_link(port, survey);
    }
}

bool survey_discover(const char *port_name, uint32_t smps, struct survey *survey,
                     struct error *error)
{
    char device[PORT_NAME_SIZE];
    char *colon = strrchr(text_copy(device, sizeof(device), port_name), ':');
    uint64_t number = 0;
    if (!colon || !number_parse_u64(colon + 1, &number) || number > UINT8_MAX)
        return error_set(error, "'%s' is no InfiniBand port", port_name);
    *colon = '\0';
    struct ibnd_config config = {.max_smps = smps,
                                 .timeout_ms = SMP_TIMEOUT_MS,
                                 .retries = SMP_RETRIES,
                                 .flags = IBND_CONFIG_MLX_EPI};
    ibnd_fabric_t *fabric = ibnd_discover_fabric(device, (int)number, NULL, &config);
    for (const ibnd_node_t *node = fabric ? fabric->nodes : NULL; node; node = node->next)
        add_ports(fabric, node, survey);
    ibnd_destroy_fabric(fabric);
    return survey->nodes.count ||
           error_set(error,
                     "%s answers no subnet management packets, so the fabric can't be discovered: "
                     "it may be a virtual function, or the subnet may demand an M_Key; check with "
                     "'ibnetdiscover', or read each host's own ports with 'ibtop --hosts'",
                     port_name);
}
