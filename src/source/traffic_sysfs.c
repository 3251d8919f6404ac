// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/traffic_sysfs.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

struct family {
    const char *folder;
    /* rx and tx packets, then rx and tx bytes; a second name is added to the first. */
    const char *names[TRAFFIC_COUNTERS][TRAFFIC_PARTS];
};

/* Best first. Device names say nothing of the driver, so a port is known by the files that it has.
 */
// clang-format off
static const struct family families[] = {
    /* old MLNX_OFED */
    {"counters_ext", {{"port_rcv_packets_64"}, {"port_xmit_packets_64"}, {"port_rcv_data_64"}, {"port_xmit_data_64"}}},
    /* mlx5, mlx4, qib, hfi1, newer bnxt_re */
    {"counters", {{"port_rcv_packets"}, {"port_xmit_packets"}, {"port_rcv_data"}, {"port_xmit_data"}}},
    /* efa, bnxt_re */
    {"hw_counters", {{"rx_pkts"}, {"tx_pkts"}, {"rx_bytes"}, {"tx_bytes"}}},
    /* mana */
    {"hw_counters", {{"rx_packets"}, {"tx_packets"}, {"rx_bytes"}, {"tx_bytes"}}},
    /* irdma */
    {"hw_counters", {{"ip4InPkts", "ip6InPkts"}, {"ip4OutPkts", "ip6OutPkts"}, {"ip4InOctets", "ip6InOctets"}, {"ip4OutOctets", "ip6OutOctets"}}},
    /* erdma, and its vendor's driver */
    {"hw_counters", {{"rx_packets_cnt"}, {"tx_packets_cnt"}, {"rx_bytes_cnt"}, {"tx_bytes_cnt"}}},
    {"hw_counters", {{"hw_rx_packets_cnt"}, {"hw_tx_packets_cnt"}, {"hw_rx_bytes_cnt"}, {"hw_tx_bytes_cnt"}}},
    /* ionic */
    {"hw_counters", {{"rx_rdma_ucast_pkts"}, {"tx_rdma_ucast_pkts"}, {"rx_rdma_ucast_bytes"}, {"tx_rdma_ucast_bytes"}}},
    /* rxe */
    {"hw_counters", {{"rcvd_pkts"}, {"sent_pkts"}, {"rcvd_bytes"}, {"sent_bytes"}}},
};
// clang-format on

static bool is_pma(const struct family *family)
{
    return strcmp(family->folder, "hw_counters") != 0;
}

static bool has_file(const struct sysroot *root, const struct port *port,
                     const struct family *family, const char *name)
{
    return name && sysfs_exists(root, "%s/%s/%s", port->path, family->folder, name);
}

/* The first family from `first` on that has the most of its files. */
static const struct family *find_family(const struct sysroot *root, const struct port *port,
                                        const struct family *first)
{
    const struct family *best = NULL;
    size_t most = 0;
    for (const struct family *family = first;
         family < families + LENGTH(families) && most < TRAFFIC_COUNTERS; family++) {
        size_t found = 0;
        for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
            found += has_file(root, port, family, family->names[i][0]);
        if (found > most) {
            most = found;
            best = family;
        }
    }
    return best;
}

static int64_t read_cache_ns(const struct sysroot *root, const struct port *port)
{
    enum {
        DEFAULT_MS = 10,
        LONGEST_MS = 10000,
        LONGEST_JIFFY_MS = 10
    };
    uint64_t lifespan_ms = DEFAULT_MS;
    sysfs_read_u64(root, &lifespan_ms, "%s/hw_counters/lifespan", port->path);
    return (int64_t)((lifespan_ms < LONGEST_MS ? lifespan_ms : LONGEST_MS) + LONGEST_JIFFY_MS) *
           NS_PER_MS;
}

static void use_family(struct traffic_sysfs *source, const struct sysroot *root,
                       const struct port *port, const struct family *family)
{
    char folder[2 * PORT_PATH_SIZE];
    *source = (struct traffic_sysfs){.family = family, .bytes_per_unit = 1};
    if (!family)
        return;
    if (is_pma(family))
        source->bytes_per_unit = port->layer == LAYER_OMNI_PATH ? 8 : 4; /* flits, or words */
    else
        source->cache_ns = read_cache_ns(root, port);
    text_format(folder, sizeof(folder), "%s/%s", port->path, family->folder);
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        for (size_t part = 0; part < TRAFFIC_PARTS; part++)
            if (has_file(root, port, family, family->names[i][part]))
                counter_file_init(&source->files[i][part], folder, family->names[i][part]);
}

void traffic_sysfs_open(struct traffic_sysfs *source, const struct sysroot *root,
                        const struct port *port)
{
    use_family(source, root, port, find_family(root, port, families));
}

void traffic_sysfs_close(struct traffic_sysfs *source)
{
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        for (size_t part = 0; part < TRAFFIC_PARTS; part++)
            counter_file_free(&source->files[i][part]);
    source->family = NULL;
}

static void read_counter(struct traffic_sysfs *source, const struct sysroot *root,
                         enum metric_id metric, struct traffic *traffic)
{
    struct datum *datum = &traffic->data[metric];
    /* The files don't tell whether they are 32 or 64 bits wide; the shape allows for both. */
    *datum =
        (struct datum){.metric = (uint8_t)metric,
                       .shape = {32, !source->cache_ns,
                                 metrics[metric].unit == UNIT_BYTES ? source->bytes_per_unit : 1}};
    for (size_t part = 0; part < TRAFFIC_PARTS && datum->status == VALUE_KNOWN; part++) {
        struct counter_file *file = &source->files[metric][part];
        uint64_t value = 0;
        if (part && !file->path)
            break;
        datum->status = (uint8_t)counter_file_read(file, root, traffic->before_ns, &value);
        datum->raw += value;
        traffic->device_lost |= datum->status == VALUE_GONE;
        if (datum->status != VALUE_KNOWN && !traffic->problem)
            traffic->problem = counter_file_explain(file);
    }
}

static bool has_changed(const struct traffic_sysfs *source, const struct traffic *traffic)
{
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        if (traffic->data[i].raw != source->last.data[i].raw ||
            traffic->data[i].status != source->last.data[i].status)
            return true;
    return false;
}

/*
 * A cached value is older than its read. One that has changed was fetched since the read before;
 * one that hasn't is the same fetch again, unless the cache must have expired since.
 */
static void date_cached(struct traffic_sysfs *source, struct traffic *traffic)
{
    const int64_t read_ns = traffic->before_ns, oldest_ns = read_ns - source->cache_ns;
    const bool changed = has_changed(source, traffic);
    if (!changed && source->last.after_ns > oldest_ns) {
        *traffic = source->last;
        traffic->is_repeat = true;
    } else {
        traffic->before_ns =
            changed && source->last_read_ns > oldest_ns ? source->last_read_ns : oldest_ns;
        source->last = *traffic;
    }
    source->last_read_ns = read_ns;
}

static void read_counters(struct traffic_sysfs *source, const struct sysroot *root,
                          struct traffic *traffic)
{
    for (enum metric_id metric = 0; metric <= METRIC_TX_BYTES; metric++)
        read_counter(source, root, metric, traffic);
    traffic->after_ns = clock_now_ns();
}

static void read_family(struct traffic_sysfs *source, const struct sysroot *root,
                        struct traffic *traffic)
{
    *traffic = (struct traffic){.before_ns = clock_now_ns()};
    read_counters(source, root, traffic);
    if (!source->cache_ns || !traffic_is_known(traffic))
        return;
    /* The cache may have expired between the files. Now all four come from it, at no query. */
    if (source->last_read_ns > traffic->before_ns - source->cache_ns &&
        has_changed(source, traffic))
        read_counters(source, root, traffic);
    date_cached(source, traffic);
}

static void explain_no_counters(const struct sysroot *root, const struct port *port,
                                struct traffic *traffic)
{
    struct strings names = {0};
    const bool has_folder =
        sysfs_list(root, &names, "%s/counters", port->path) ||
        (errno == ENOENT && sysfs_list(root, &names, "%s/hw_counters", port->path));
    const bool denied = !has_folder && errno == EACCES;
    strings_free(&names);
    if (denied)
        traffic_set_unknown(traffic, VALUE_DENIED,
                            "no permission to read the counters in sysfs; run as root");
    else if (has_folder)
        traffic_set_unknown(traffic, VALUE_MISSING,
                            "the driver has no traffic counters that ibtop knows; 'ibtop check "
                            "--capture DIR' saves what a report needs");
    else
        traffic_set_unknown(
            traffic, VALUE_MISSING,
            "sysfs shows no counters, as in a container with a network namespace of its own; share "
            "the host's (--network=host), or mount its /sys at DIR/sys and give --sysroot DIR");
    traffic->device_lost = !sysfs_exists(root, "%s", port->path);
}

void traffic_sysfs_read(struct traffic_sysfs *source, const struct sysroot *root,
                        const struct port *port, struct traffic *traffic)
{
    if (!source->family) {
        const int64_t now_ns = clock_now_ns();
        *traffic = (struct traffic){.before_ns = now_ns, .after_ns = now_ns};
        explain_no_counters(root, port, traffic);
        return;
    }
    read_family(source, root, traffic);
    /* A driver can have PMA files that never work, beside counters of its own that do. */
    const struct family *next = NULL;
    while (!source->has_worked && !traffic_is_known(traffic) && is_pma(source->family) &&
           (next = find_family(root, port, source->family + 1))) {
        traffic_sysfs_close(source);
        use_family(source, root, port, next);
        read_family(source, root, traffic);
    }
    source->has_worked |= traffic_is_known(traffic);
}

bool traffic_sysfs_has_counted(const struct sysroot *root, const struct port *port)
{
    struct traffic_sysfs source;
    struct traffic traffic;
    traffic_sysfs_open(&source, root, port);
    traffic_sysfs_read(&source, root, port, &traffic);
    traffic_sysfs_close(&source);
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        if (traffic.data[i].status == VALUE_KNOWN && traffic.data[i].raw)
            return true;
    return false;
}
