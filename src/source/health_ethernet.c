// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/health_ethernet.h"

#include "base/clock.h"
#include "base/text.h"
#include "source/dcb.h"
#include "source/netdev.h"

#include <fnmatch.h>
#include <string.h>

#define PAUSE_GROUPS (GROUP_BIT(GROUP_CONGESTION) | GROUP_BIT(GROUP_PFC))
#define NO_METRIC METRIC_COUNT

/* The one digit in a name is its priority. */
static const struct {
    const char *pattern;
    enum metric_id metric;
} meanings[] = {
    /* mlx5, which lists only the priorities that have PFC; a global pause stops them all */
    {"rx_prio[0-7]_pause", METRIC_RX_PAUSE},
    {"tx_prio[0-7]_pause", METRIC_TX_PAUSE},
    {"rx_global_pause", METRIC_RX_PAUSE},
    {"tx_global_pause", METRIC_TX_PAUSE},
    {"rx_discards_phy", METRIC_DISCARDS},
    {"tx_discards_phy", METRIC_DISCARDS},
    {"rx_prio[0-7]_discards", NO_METRIC}, /* rx_discards_phy has them too */
    {"[rt]x_*_pause_duration", NO_METRIC},
    {"tx_pause_storm_*", NO_METRIC},
    /* mlx4 */
    {"rx_pause_prio_[0-7]", METRIC_RX_PAUSE},
    {"tx_pause_prio_[0-7]", METRIC_TX_PAUSE},
    /* bnxt_en */
    {"rx_pfc_ena_frames_pri[0-7]", METRIC_RX_PAUSE},
    {"tx_pfc_ena_frames_pri[0-7]", METRIC_TX_PAUSE},
    /* ice */
    {"rx_priority_[0-7]_xoff.nic", METRIC_RX_PAUSE},
    {"tx_priority_[0-7]_xoff.nic", METRIC_TX_PAUSE},
};

static enum metric_id by_priority(enum metric_id pauses, int priority)
{
    return (enum metric_id)((pauses == METRIC_RX_PAUSE ? METRIC_RX_PAUSE_0 : METRIC_TX_PAUSE_0) +
                            priority);
}

bool statistic_recognise(const char *name, struct statistic *statistic)
{
    /* Most of the thousands of names are a queue's, such as rx12_packets. */
    if (!text_starts_with(name, "rx_") && !text_starts_with(name, "tx_"))
        return false;
    for (size_t i = 0; i < LENGTH(meanings); i++) {
        if (fnmatch(meanings[i].pattern, name, 0) != 0)
            continue;
        const enum metric_id metric = meanings[i].metric;
        const char *digit = strpbrk(name, "01234567");
        text_copy(statistic->name, sizeof(statistic->name), name);
        statistic->metric = metric;
        statistic->by_priority =
            digit && metric != NO_METRIC ? by_priority(metric, *digit - '0') : NO_METRIC;
        return true;
    }
    return false;
}

static metric_groups group_of(enum metric_id metric)
{
    return metric == NO_METRIC ? 0 : GROUP_BIT(metrics[metric].group);
}

static void add_interface(struct health_ethernet *ethernet, const char *name)
{
    struct interface interface = {0};
    struct strings names = {0};
    text_copy(interface.name, sizeof(interface.name), name);
    ethtool_list_names(name, &names);
    for (size_t i = 0; i < names.count; i++) {
        struct statistic statistic = {.index = i};
        if (!statistic_recognise(names.items[i], &statistic))
            continue;
        interface.groups |=
            GROUP_BIT(GROUP_DRIVER) | group_of(statistic.metric) | group_of(statistic.by_priority);
        VECTOR_PUSH(&interface.statistics, statistic);
    }
    interface.statistic_count = names.count;
    interface.asks_dcb = !(interface.groups & PAUSE_GROUPS);
    VECTOR_PUSH(&ethernet->interfaces, interface);
    strings_free(&names);
}

/* A member with an RDMA device of its own counts for that one alone. */
static bool member_serves(const struct sysroot *root, const struct port *port, const char *member)
{
    return !sysfs_exists(root, "/sys/class/net/%s/device/infiniband", member) ||
           sysfs_exists(root, "/sys/class/net/%s/device/infiniband/%s", member, port->device);
}

static void forget_interfaces(struct health_ethernet *ethernet)
{
    VECTOR_EACH (interface, &ethernet->interfaces)
        VECTOR_FREE(&interface->statistics);
    VECTOR_FREE(&ethernet->interfaces);
}

static void find_interfaces(struct health_ethernet *ethernet, const struct sysroot *root,
                            const struct port *port)
{
    char bond[IF_NAMESIZE], members[1024], *rest = NULL;
    forget_interfaces(ethernet);
    if (!netdev_find_bond(root, port->netdev, bond, sizeof(bond))) {
        add_interface(ethernet, port->netdev);
        return;
    }
    sysfs_read(root, members, sizeof(members), "/sys/class/net/%s/bonding/slaves", bond);
    for (const char *member = strtok_r(members, " ", &rest); member;
         member = strtok_r(NULL, " ", &rest))
        if (member_serves(root, port, member))
            add_interface(ethernet, member);
}

static void take_statistic(struct tally *tally, const struct statistic *statistic, const char *name,
                           const uint64_t *value)
{
    const enum metric_id parts[] = {statistic->metric, statistic->by_priority};
    for (size_t i = 0; i < LENGTH(parts); i++)
        if (parts[i] != NO_METRIC && value)
            tally_add(tally, parts[i], name, *value);
        else if (parts[i] != NO_METRIC)
            tally_spoil(tally, parts[i], VALUE_UNREADABLE);
}

static void read_statistics(struct health_ethernet *ethernet, const struct interface *interface,
                            const struct tick *tick, struct tally *tally, struct sample *sample)
{
    const bool known =
        ethtool_read_values(interface->name, interface->statistic_count, &ethernet->values);
    if (!known)
        ethernet->next_look_ns = 0;
    VECTOR_EACH (statistic, &interface->statistics) {
        char name[IF_NAMESIZE + sizeof(statistic->name)];
        const uint64_t *value = known ? &ethernet->values.items[statistic->index] : NULL;
        text_format(name, sizeof(name), "%s.%s", interface->name, statistic->name);
        take_statistic(tally, statistic, name, value);
        if (value && (tick->groups & GROUP_BIT(GROUP_DRIVER)))
            sample_put_driver_counter(sample, name, *value);
    }
}

/* A driver that doesn't count pauses gives zeros, so only a pause shows that they are counted. */
static void read_dcb(struct interface *interface, struct tally *tally)
{
    struct dcb dcb;
    struct error error;
    bool counts = false;
    interface->asks_dcb = dcb_read(interface->name, &dcb, &error) && dcb.has_pfc;
    for (int priority = 0; priority < PFC_PRIORITIES; priority++)
        counts |= dcb.pauses_received[priority] || dcb.pauses_sent[priority];
    for (int priority = 0; counts && priority < PFC_PRIORITIES; priority++) {
        const struct statistic received = {.metric = METRIC_RX_PAUSE,
                                           .by_priority = by_priority(METRIC_RX_PAUSE, priority)},
                               sent = {.metric = METRIC_TX_PAUSE,
                                       .by_priority = by_priority(METRIC_TX_PAUSE, priority)};
        take_statistic(tally, &received, interface->name, &dcb.pauses_received[priority]);
        take_statistic(tally, &sent, interface->name, &dcb.pauses_sent[priority]);
    }
}

void health_ethernet_read(struct health_ethernet *ethernet, const struct sysroot *root,
                          const struct port *port, const struct tick *tick, struct tally *tally,
                          struct sample *sample)
{
    if (port->layer != LAYER_ETHERNET || !*port->netdev)
        return;
    /* The names move when PFC, the number of queues or a bond's members are changed. */
    if (tick->due_ns >= ethernet->next_look_ns) {
        find_interfaces(ethernet, root, port);
        ethernet->next_look_ns = tick->due_ns + 10 * NS_PER_S;
    }
    VECTOR_EACH (interface, &ethernet->interfaces) {
        if (interface->groups & tick->groups)
            read_statistics(ethernet, interface, tick, tally, sample);
        if (interface->asks_dcb && (tick->groups & PAUSE_GROUPS))
            read_dcb(interface, tally);
    }
}

void health_ethernet_close(struct health_ethernet *ethernet)
{
    forget_interfaces(ethernet);
    ethtool_free_values(&ethernet->values);
    ethernet->next_look_ns = 0;
}
