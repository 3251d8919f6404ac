// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/fabric_model.h"

#include "base/text.h"
#include "unit/unit.h"

#include <infiniband/mad.h>

static struct model *model_of(struct wire *wire)
{
    return CONTAINER_OF(wire, struct model, wire);
}

struct model_node *model_adapter(struct model *model, size_t index)
{
    return &model->nodes[SWITCHES + index];
}

/* The port at which the MAD arrives. */
static struct model_port *deliver(struct model *model, struct pma_mad *mad, uint32_t lid)
{
    uint8_t path[SMP_HOPS_MAX + 1];
    struct model_port *port = &model_adapter(model, 0)->ports[1];
    if (lid != SMP_DIRECTED_LID) {
        for (struct model_node *node = model->nodes; node < model->nodes + model->count; node++)
            if (node->lid == lid && (node->is_switch || node->ports[1].peer))
                return &node->ports[1];
        return NULL;
    }
    mad_get_array(mad->bytes, 0, IB_DRSMP_PATH_F, path);
    for (uint32_t hop = 1; port && hop <= mad_get_field(mad->bytes, 0, IB_DRSMP_HOPCNT_F); hop++)
        port = port->node->ports[path[hop]].peer;
    return port;
}

static void answer_subnet(const struct model *model, const struct model_port *entry, uint8_t *mad)
{
    const struct model_node *node = entry->node;
    const uint32_t attribute = mad_get_field(mad, 0, IB_MAD_ATTRID_F);
    const uint32_t number = mad_get_field(mad, 0, IB_MAD_ATTRMOD_F);
    uint8_t *data = mad + IB_SMP_DATA_OFFS;
    if (attribute == SMP_NODE_INFO) {
        mad_set_field64(data, 0, IB_NODE_GUID_F, node->guid);
        mad_set_field(data, 0, IB_NODE_LOCAL_PORT_F, entry->number);
    } else if (attribute == SMP_PORT_INFO) {
        mad_set_field(data, 0, IB_PORT_LID_F, node->lid);
        mad_set_field(data, 0, IB_PORT_STATE_F, node->ports[number].peer ? 4 : 1);
        mad_set_field(data, 0, IB_PORT_LINK_WIDTH_ACTIVE_F, 2);
        mad_set_field(data, 0, IB_PORT_LINK_SPEED_ACTIVE_F, 4);
        mad_set_field(data, 0, IB_PORT_LINK_SPEED_EXT_ACTIVE_F, model->is_edr ? 2 : 0);
    }
}

static uint32_t stick(uint64_t value, uint32_t top)
{
    return value < top ? (uint32_t)value : top;
}

static void answer_performance(const struct model_node *node, uint8_t *mad)
{
    uint8_t *data = mad + IB_PC_DATA_OFFS;
    const uint32_t attribute = mad_get_field(mad, 0, IB_MAD_ATTRID_F);
    const struct model_port *port = &node->ports[mad_get_field(data, 0, IB_PC_PORT_SELECT_F)];
    if (attribute == PMA_CLASS_PORT_INFO) {
        mad_set_field(data, 0, IB_CPI_CAPMASK_F,
                      (node->is_narrow ? 0 : 0x200) | (node->hides_wait ? 0 : 0x1000));
    } else if (attribute == PMA_COUNTERS) {
        mad_set_field(data, 0, IB_PC_XMT_BYTES_F, stick(port->tx_words, UINT32_MAX));
        mad_set_field(data, 0, IB_PC_RCV_BYTES_F, stick(port->rx_words, UINT32_MAX));
        mad_set_field(data, 0, IB_PC_ERR_SYM_F, stick(port->symbol_errors, UINT16_MAX));
        mad_set_field(data, 0, IB_PC_XMT_WAIT_F, stick(port->wait, UINT32_MAX));
    } else if (node->is_narrow) {
        mad_set_field(mad, 0, IB_MAD_STATUS_F, node->answers_with_zeroes ? 0 : 0xc);
    } else {
        mad_set_field64(data, 0, IB_PC_EXT_XMT_BYTES_F, port->tx_words);
        mad_set_field64(data, 0, IB_PC_EXT_RCV_BYTES_F, port->rx_words);
        mad_set_field64(data, 0, IB_PC_EXT_RCV_PKTS_F, port->rx_words / 1024);
    }
}

static void raise_to(size_t *most, size_t value)
{
    *most = value > *most ? value : *most;
}

static bool send_mad(struct wire *wire, enum mad_kind kind, const struct pma_mad *request,
                     uint32_t lid, int timeout_ms)
{
    struct model *model = model_of(wire);
    struct model_reply reply = {.mad = *request, .due_ns = model->now_ns + 100 * NS_PER_US};
    const struct model_port *entry = deliver(model, &reply.mad, lid);
    assert_int_equal(mad_get_field(reply.mad.bytes, 0, IB_MAD_METHOD_F), IB_MAD_METHOD_GET);
    model->sent[kind]++;
    if (!entry || entry->node->is_dead ||
        (model->lose_one_in && !random_below(&model->seed, model->lose_one_in))) {
        reply.due_ns = model->now_ns + timeout_ms * NS_PER_MS;
        VECTOR_PUSH(&model->lost, reply);
        return true;
    }
    if (kind == MAD_SUBNET)
        answer_subnet(model, entry, reply.mad.bytes);
    else
        answer_performance(entry->node, reply.mad.bytes);
    mad_set_field(reply.mad.bytes, 0, IB_MAD_RESPONSE_F, 1);
    reply.from = entry->node;
    VECTOR_PUSH(&model->replies, reply);
    raise_to(&model->most_to_one, ++entry->node->in_flight);
    raise_to(&model->most_in_flight[kind], model->replies.count - model->next_reply);
    return true;
}

static enum channel_result receive_mad(struct wire *wire, enum mad_kind kind, struct pma_mad *mad,
                                       int wait_ms)
{
    (void)kind;
    struct model *model = model_of(wire);
    if (model->next_lost < model->lost.count &&
        model->lost.items[model->next_lost].due_ns <= model->now_ns) {
        *mad = model->lost.items[model->next_lost++].mad;
        return CHANNEL_EXPIRED;
    }
    if (model->next_reply == model->replies.count)
        model->next_reply = model->replies.count = 0;
    if (!model->replies.count || model->now_ns < model->stalled_until_ns) {
        model->now_ns += wait_ms * NS_PER_MS;
        return CHANNEL_NOTHING;
    }
    const struct model_reply *reply = &model->replies.items[model->next_reply++];
    if (model->now_ns < reply->due_ns)
        model->now_ns = reply->due_ns;
    reply->from->in_flight--;
    *mad = reply->mad;
    return CHANNEL_REPLY;
}

static int64_t now_ns(struct wire *wire)
{
    return model_of(wire)->now_ns;
}

static bool is_stopping(struct wire *wire)
{
    (void)wire;
    return false;
}

void model_connect(struct model_port *left, struct model_port *right)
{
    left->peer = right;
    right->peer = left;
}

void model_disconnect(struct model_port *port)
{
    if (port->peer)
        port->peer->peer = NULL;
    port->peer = NULL;
}

static struct model_node *add_node(struct model *model, const char *stem, size_t number)
{
    struct model_node *node = &model->nodes[model->count++];
    node->guid = 0x1000 + model->count;
    node->lid = (uint32_t)model->count;
    node->is_switch = model->count <= SWITCHES;
    text_format(node->description, sizeof(node->description), "%s%zu%s", stem, number,
                node->is_switch ? "" : " mlx5_0");
    for (uint32_t i = 0; i <= MODEL_PORTS; i++)
        node->ports[i] = (struct model_port){.node = node, .number = i};
    return node;
}

struct model_node *model_add_adapter(struct model *model)
{
    const size_t index = model->count - SWITCHES;
    struct model_node *node = add_node(model, "gpu", index);
    model_connect(&node->ports[1], &model->nodes[index % LEAVES].ports[index / LEAVES + 1]);
    return node;
}

struct model *model_new(size_t adapters)
{
    struct model *model = memory_new(1, sizeof(*model));
    model->wire = (struct wire){send_mad, receive_mad, now_ns, is_stopping};
    model->now_ns = 1000 * NS_PER_S;
    for (size_t i = 0; i < SWITCHES; i++)
        add_node(model, i < LEAVES ? "leaf" : "spine", i < LEAVES ? i : i - LEAVES);
    for (size_t leaf = 0; leaf < LEAVES; leaf++)
        for (size_t spine = 0; spine < SPINES; spine++)
            model_connect(&model->nodes[leaf].ports[FIRST_UPLINK + spine],
                          &model->nodes[LEAVES + spine].ports[leaf + 1]);
    for (size_t i = 0; i < adapters; i++)
        model_add_adapter(model);
    return model;
}

void model_free(struct model *model)
{
    VECTOR_FREE(&model->replies);
    VECTOR_FREE(&model->lost);
    free(model);
}

void model_advance(struct model *model, int seconds)
{
    model->now_ns = (model->now_ns / NS_PER_S + seconds) * NS_PER_S;
    for (struct model_node *node = model->nodes; node < model->nodes + model->count; node++)
        for (struct model_port *port = node->ports; port <= node->ports + MODEL_PORTS; port++) {
            const uint64_t words = port->peer ? port->tx_words_per_s * (uint64_t)seconds : 0;
            port->tx_words += words;
            if (words)
                port->peer->rx_words += words;
        }
}

static struct node_key key_of(const struct model_node *node)
{
    return (struct node_key){node->guid, !node->is_switch};
}

static void survey_port(const struct model_port *port, enum link_speed speed, struct survey *survey)
{
    const struct model_port *peer = port->peer;
    struct survey_link link = {.nodes = {key_of(port->node)},
                               .ports = {port->number},
                               .link = {.state = LINK_UP,
                                        .layer = LAYER_INFINIBAND,
                                        .speed = speed,
                                        .lanes = 4,
                                        .bits_per_s = link_data_rate(speed, 4)}};
    if (!peer || (!peer->node->is_dead && peer < port))
        return;
    if (!peer->node->is_dead) {
        link.nodes[1] = key_of(peer->node);
        link.ports[1] = peer->number;
    }
    VECTOR_PUSH(&survey->links, link);
}

void model_survey(struct model *model, struct survey *survey)
{
    for (struct model_node *node = model->nodes; node < model->nodes + model->count; node++) {
        struct node_facts facts = {.key = key_of(node),
                                   .lid = node->lid,
                                   .port_count = node->is_switch ? MODEL_PORTS : 0,
                                   .is_local = node == model_adapter(model, 0),
                                   .speed_fields.extended = true};
        if (node->is_dead || (!node->is_switch && !node->ports[1].peer))
            continue;
        text_copy(facts.description, sizeof(facts.description), node->description);
        VECTOR_PUSH(&survey->nodes, facts);
        for (size_t i = 1; i <= MODEL_PORTS; i++)
            survey_port(&node->ports[i], model->is_edr ? SPEED_EDR : SPEED_QDR, survey);
    }
}
