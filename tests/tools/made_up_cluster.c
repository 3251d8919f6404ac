// SPDX-License-Identifier: GPL-2.0-or-later
#include "tools/made_up_cluster.h"

#include "base/clock.h"
#include "base/text.h"

enum {
    RAILS = 8,
    LEAF_HOSTS = 32
};

#define SET(subject, fact, ...)                                                                    \
    subject_set(subject, fact, text_format(text, sizeof(text), __VA_ARGS__))

static struct subject *new_adapter_end(unsigned host, unsigned rail, bool is_fabric)
{
    char text[64];
    text_format(text, sizeof(text), is_fabric ? "gpu%04u_mlx5_%u:1" : "gpu%04u/mlx5_%u:1", host,
                rail);
    struct subject *subject = subject_new(is_fabric ? SUBJECT_LINK : SUBJECT_PORT, text);
    SET(subject, FACT_HOST, "gpu%04u", host);
    SET(subject, FACT_DEVICE, "mlx5_%u", rail);
    SET(subject, FACT_PORT, "1");
    if (!is_fabric)
        return subject;
    SET(subject, FACT_NODE, "gpu%04u_mlx5_%u", host, rail);
    SET(subject, FACT_NODE_KIND, "adapter");
    SET(subject, FACT_PEER_NODE, "leaf%03u", host / LEAF_HOSTS * RAILS + rail);
    SET(subject, FACT_PEER_PORT, "%u", host % LEAF_HOSTS + 1);
    SET(subject, FACT_PEER_KIND, "switch");
    return subject;
}

static struct subject *new_uplink(unsigned host, unsigned rail)
{
    const unsigned leaf = host / LEAF_HOSTS * RAILS + rail,
                   port = LEAF_HOSTS + host % LEAF_HOSTS + 1;
    char text[64];
    struct subject *subject =
        subject_new(SUBJECT_LINK, text_format(text, sizeof(text), "leaf%03u:%u", leaf, port));
    SET(subject, FACT_NODE, "leaf%03u", leaf);
    SET(subject, FACT_NODE_KIND, "switch");
    SET(subject, FACT_PORT, "%u", port);
    SET(subject, FACT_PEER_NODE, "spine%03u", leaf / 64 * LEAF_HOSTS + host % LEAF_HOSTS);
    SET(subject, FACT_PEER_PORT, "%u", leaf % 64 + 1);
    SET(subject, FACT_PEER_KIND, "switch");
    return subject;
}

void made_up_cluster_init(struct made_up_cluster *cluster, unsigned hosts, bool is_fabric)
{
    *cluster = (struct made_up_cluster){0};
    for (unsigned i = 0; i < hosts * RAILS; i++)
        VECTOR_PUSH(cluster, new_adapter_end(i / RAILS, i % RAILS, is_fabric));
    for (unsigned i = 0; i < hosts * RAILS && is_fabric; i++)
        VECTOR_PUSH(cluster, new_uplink(i / RAILS, i % RAILS));
}

static void put_health(size_t place, double seconds, struct sample *sample)
{
    const struct counter_shape shape = {64, true, 1};
    for (enum metric_id metric = METRIC_SYMBOL_ERRORS; metric <= METRIC_VL15_DROPPED; metric++)
        sample_put_counter(
            sample, metric,
            place == 7 * RAILS + 1 && metric == METRIC_SYMBOL_ERRORS ? (uint64_t)(50 * seconds) : 0,
            shape);
    sample_put_counter(sample, METRIC_XMIT_WAIT,
                       place == 2 * RAILS + 6 ? (uint64_t)(4e7 * seconds) : 0, shape);
}

void made_up_cluster_read(const struct made_up_cluster *cluster, int64_t time_ns, bool with_health,
                          struct sample *sample)
{
    const struct counter_shape shape = {64, true, 1};
    const double seconds = clock_seconds(time_ns);
    for (size_t i = 0; i < cluster->count; i++) {
        const double share = i == 5 * RAILS + 3 ? 0.1 : 0.6 + (double)(i * 7919 % 300) / 1000;
        const uint64_t bytes = (uint64_t)(share * 50e9 * seconds);
        struct reading *reading = sample_add_reading(sample, cluster->items[i]);
        reading->link = (struct link){LINK_UP,
                                      PHYSICAL_LINK_UP,
                                      LAYER_INFINIBAND,
                                      SPEED_NDR,
                                      4,
                                      (uint32_t)i + 1,
                                      link_data_rate(SPEED_NDR, 4)};
        reading->before_ns = reading->after_ns = time_ns;
        sample_put_counter(sample, METRIC_RX_PACKETS, bytes / 8192, shape);
        sample_put_counter(sample, METRIC_TX_PACKETS, bytes / 4096, shape);
        sample_put_counter(sample, METRIC_RX_BYTES, bytes / 2, shape);
        sample_put_counter(sample, METRIC_TX_BYTES, bytes, shape);
        if (with_health)
            put_health(i, seconds, sample);
    }
}

void made_up_cluster_free(struct made_up_cluster *cluster)
{
    VECTOR_EACH (subject, cluster)
        subject_release(*subject);
    VECTOR_FREE(cluster);
}
