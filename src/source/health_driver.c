// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/health_driver.h"

#include "base/text.h"
#include "source/nldev.h"

#include <string.h>

/* No two drivers give one name two meanings, so one list serves them all. */
static const struct {
    const char *name;
    enum metric_id metric;
} meanings[] = {
    /* mlx5 */
    {"np_cnp_sent", METRIC_CNP_SENT},
    {"rp_cnp_handled", METRIC_CNP_HANDLED},
    {"np_ecn_marked_roce_packets", METRIC_ECN_MARKED},
    {"out_of_buffer", METRIC_DISCARDS},
    {"out_of_sequence", METRIC_OUT_OF_SEQUENCE},
    {"packet_seq_err", METRIC_OUT_OF_SEQUENCE},
    {"local_ack_timeout_err", METRIC_TIMEOUTS},
    {"roce_adp_retrans", METRIC_RETRANSMITS},
    {"rnr_nak_retry_err", METRIC_RETRANSMITS},
    /* bnxt_re */
    {"tx_cnp_pkts", METRIC_CNP_SENT},
    {"rx_cnp_pkts", METRIC_CNP_HANDLED},
    {"rx_ecn_marked_pkts", METRIC_ECN_MARKED},
    {"rx_roce_discards", METRIC_DISCARDS},
    {"oos_drop_count", METRIC_OUT_OF_SEQUENCE},
    {"seq_err_naks_rcvd", METRIC_OUT_OF_SEQUENCE},
    {"to_retransmits", METRIC_TIMEOUTS},
    /* efa */
    {"rx_drops", METRIC_DISCARDS},
    {"retrans_timeout_events", METRIC_TIMEOUTS},
    {"retrans_pkts", METRIC_RETRANSMITS},
    /* ionic */
    {"tx_rdma_cnp_pkts", METRIC_CNP_SENT},
    {"rx_rdma_cnp_pkts", METRIC_CNP_HANDLED},
    {"rx_rdma_ecn_pkts", METRIC_ECN_MARKED},
    {"tx_rdma_ack_timeout", METRIC_TIMEOUTS},
    /* irdma */
    {"cnpSent", METRIC_CNP_SENT},
    {"cnpHandled", METRIC_CNP_HANDLED},
    {"RxECNMrkd", METRIC_ECN_MARKED},
    {"ip4InDiscards", METRIC_DISCARDS},
    {"ip6InDiscards", METRIC_DISCARDS},
    {"tcpRetransSegs", METRIC_RETRANSMITS},
    /* mana */
    {"received_cnps", METRIC_CNP_HANDLED},
    {"responder_oos", METRIC_OUT_OF_SEQUENCE},
    {"requester_timeout", METRIC_TIMEOUTS},
    /* rxe */
    {"out_of_seq_request", METRIC_OUT_OF_SEQUENCE},
    {"rcvd_seq_err", METRIC_OUT_OF_SEQUENCE},
    {"completer_retry_err", METRIC_RETRANSMITS},
};

/* One tick's work. */
struct round {
    struct health_driver *driver;
    const struct port *port;
    metric_groups groups;
    struct tally *tally;
    struct sample *sample;
};

static enum metric_id meaning_of(const char *name)
{
    for (size_t i = 0; i < LENGTH(meanings); i++)
        if (*meanings[i].name == *name && strcmp(meanings[i].name, name) == 0)
            return meanings[i].metric;
    return METRIC_COUNT;
}

/* The cache's setting lies among them, and so do levels of bnxt_re. */
static bool is_counter(const char *name)
{
    return strcmp(name, "lifespan") != 0 && strcmp(name, "db_fifo_register") != 0 &&
           !text_starts_with(name, "active_") && !text_starts_with(name, "watermark_");
}

static metric_groups groups_of(enum metric_id metric)
{
    return GROUP_BIT(GROUP_DRIVER) | (metric < METRIC_COUNT ? GROUP_BIT(metrics[metric].group) : 0);
}

static void take_device(void *context, const char *name, uint32_t index)
{
    const struct round *round = context;
    if (strcmp(name, round->port->device) == 0) {
        round->driver->by_netlink = true;
        round->driver->device_index = index;
    }
}

static void open_counters(struct round *round, const struct sysroot *root)
{
    struct health_driver *driver = round->driver;
    struct strings names = {0};
    char folder[2 * PORT_PATH_SIZE];
    sysfs_list(root, &names, "%s",
               text_format(folder, sizeof(folder), "%s/hw_counters", round->port->path));
    VECTOR_EACH (name, &names) {
        if (!is_counter(*name))
            continue;
        struct hw_counter counter = {.name = memory_copy_text(*name), .metric = meaning_of(*name)};
        counter_file_init(&counter.file, folder, *name);
        driver->groups |= groups_of(counter.metric);
        VECTOR_PUSH(&driver->counters, counter);
    }
    strings_free(&names);
    if (sysroot_is_live(root))
        nldev_list_devices(take_device, round);
    driver->is_open = true;
}

static void take_counter(void *context, const char *name, uint64_t value)
{
    const struct round *round = context;
    const enum metric_id metric = meaning_of(name);
    round->driver->groups |= groups_of(metric);
    if (metric < METRIC_COUNT)
        tally_add(round->tally, metric, name, value);
    if ((round->groups & GROUP_BIT(GROUP_DRIVER)) && is_counter(name))
        sample_put_driver_counter(round->sample, name, value);
}

static bool read_by_netlink(struct round *round, int64_t now_ns)
{
    struct health_driver *driver = round->driver;
    if (!driver->by_netlink || !backoff_is_due(&driver->netlink_backoff, now_ns))
        return false;
    if (nldev_read_counters(driver->device_index, round->port->number, take_counter, round)) {
        driver->netlink_backoff = (struct backoff){0};
        return true;
    }
    backoff_fail(&driver->netlink_backoff, now_ns, NS_PER_S);
    return false;
}

static void read_files(struct round *round, const struct sysroot *root, int64_t now_ns)
{
    VECTOR_EACH (counter, &round->driver->counters) {
        uint64_t value = 0;
        if (!(groups_of(counter->metric) & round->groups))
            continue;
        const enum value_status status = counter_file_read(&counter->file, root, now_ns, &value);
        if (status == VALUE_KNOWN)
            take_counter(round, counter->name, value);
        else if (counter->metric < METRIC_COUNT)
            tally_spoil(round->tally, counter->metric, status);
    }
}

void health_driver_read(struct health_driver *driver, const struct sysroot *root,
                        const struct port *port, const struct tick *tick, struct tally *tally,
                        struct sample *sample)
{
    struct round round = {driver, port, tick->groups, tally, sample};
    if (!driver->is_open)
        open_counters(&round, root);
    /* In a container, netlink may have counters that sysfs doesn't show. */
    const bool may_have = !driver->groups || (driver->groups & tick->groups);
    if (may_have && !read_by_netlink(&round, tick->due_ns))
        read_files(&round, root, tick->due_ns);
}

void health_driver_close(struct health_driver *driver)
{
    VECTOR_EACH (counter, &driver->counters) {
        free(counter->name);
        counter_file_free(&counter->file);
    }
    VECTOR_FREE(&driver->counters);
    *driver = (struct health_driver){0};
}
