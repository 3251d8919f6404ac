// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/nldev.h"

#include "source/netlink.h"

#include <rdma/rdma_netlink.h>
#include <string.h>

struct takers {
    nldev_device_taker *device;
    nldev_counter_taker *counter;
    nldev_qp_taker *qp;
    void *context;
};

static struct netlink_attributes table_in(const struct nlmsghdr *reply, uint16_t type)
{
    return netlink_in_nest(netlink_find(netlink_in_message(reply, 0), type));
}

static void parse_device(const struct nlmsghdr *reply, nldev_device_taker *take, void *context)
{
    const struct netlink_attributes device = netlink_in_message(reply, 0);
    const char *name = netlink_text(netlink_find(device, RDMA_NLDEV_ATTR_DEV_NAME));
    uint32_t index = 0;
    if (name &&
        netlink_copy(netlink_find(device, RDMA_NLDEV_ATTR_DEV_INDEX), &index, sizeof(index)))
        take(context, name, index);
}

void nldev_parse_counters(const struct nlmsghdr *reply, nldev_counter_taker *take, void *context)
{
    struct netlink_attributes table = table_in(reply, RDMA_NLDEV_ATTR_STAT_HWCOUNTERS);
    for (const struct nlattr *nest = NULL;
         (nest = netlink_next(&table, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY));) {
        const struct netlink_attributes entry = netlink_in_nest(nest);
        const char *name =
            netlink_text(netlink_find(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_NAME));
        uint64_t value = 0;
        if (name && netlink_copy(netlink_find(entry, RDMA_NLDEV_ATTR_STAT_HWCOUNTER_ENTRY_VALUE),
                                 &value, sizeof(value)))
            take(context, name, value);
    }
}

void nldev_parse_qps(const struct nlmsghdr *reply, nldev_qp_taker *take, void *context)
{
    struct netlink_attributes table = table_in(reply, RDMA_NLDEV_ATTR_RES_QP);
    for (const struct nlattr *nest = NULL;
         (nest = netlink_next(&table, RDMA_NLDEV_ATTR_RES_QP_ENTRY));) {
        const struct netlink_attributes entry = netlink_in_nest(nest);
        struct nldev_qp qp = {.kernel_user =
                                  netlink_text(netlink_find(entry, RDMA_NLDEV_ATTR_RES_KERN_NAME))};
        netlink_copy(netlink_find(entry, RDMA_NLDEV_ATTR_PORT_INDEX), &qp.port, sizeof(qp.port));
        netlink_copy(netlink_find(entry, RDMA_NLDEV_ATTR_RES_PID), &qp.thread, sizeof(qp.thread));
        take(context, &qp);
    }
}

static int take_reply(const struct nlmsghdr *reply, void *context)
{
    const struct takers *takers = context;
    if (takers->device)
        parse_device(reply, takers->device, takers->context);
    else if (takers->counter)
        nldev_parse_counters(reply, takers->counter, takers->context);
    else
        nldev_parse_qps(reply, takers->qp, takers->context);
    return MNL_CB_OK;
}

static struct nlmsghdr *start(struct netlink_request *request, unsigned command, bool is_dump)
{
    return netlink_start(request, (uint16_t)RDMA_NL_GET_TYPE(RDMA_NL_NLDEV, command), is_dump);
}

bool nldev_list_devices(nldev_device_taker *take, void *context)
{
    struct netlink_request request;
    return netlink_ask(NETLINK_RDMA, start(&request, RDMA_NLDEV_CMD_GET, true), take_reply,
                       &(struct takers){.device = take, .context = context});
}

bool nldev_read_counters(uint32_t index, uint32_t port, nldev_counter_taker *take, void *context)
{
    struct netlink_request request;
    struct nlmsghdr *message = start(&request, RDMA_NLDEV_CMD_STAT_GET, false);
    mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_DEV_INDEX, index);
    mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_PORT_INDEX, port);
    return netlink_ask(NETLINK_RDMA, message, take_reply,
                       &(struct takers){.counter = take, .context = context});
}

static int take_summary(const struct nlmsghdr *reply, void *contexts)
{
    struct netlink_attributes table = table_in(reply, RDMA_NLDEV_ATTR_RES_SUMMARY);
    for (const struct nlattr *nest = NULL;
         (nest = netlink_next(&table, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY));) {
        const struct netlink_attributes entry = netlink_in_nest(nest);
        const char *name =
            netlink_text(netlink_find(entry, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_NAME));
        if (name && strcmp(name, "ctx") == 0)
            netlink_copy(netlink_find(entry, RDMA_NLDEV_ATTR_RES_SUMMARY_ENTRY_CURR), contexts,
                         sizeof(uint64_t));
    }
    return MNL_CB_OK;
}

/* Whether no process has the device open. */
static bool is_unused(uint32_t index)
{
    struct netlink_request request;
    struct nlmsghdr *message = start(&request, RDMA_NLDEV_CMD_RES_GET, false);
    uint64_t contexts = 1;
    mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_DEV_INDEX, index);
    return netlink_ask(NETLINK_RDMA, message, take_summary, &contexts) && !contexts;
}

bool nldev_list_qps(uint32_t index, nldev_qp_taker *take, void *context)
{
    struct netlink_request request;
    struct nlmsghdr *message = start(&request, RDMA_NLDEV_CMD_RES_QP_GET, true);
    mnl_attr_put_u32(message, RDMA_NLDEV_ATTR_DEV_INDEX, index);
    return netlink_ask(NETLINK_RDMA, message, take_reply,
                       &(struct takers){.qp = take, .context = context}) ||
           is_unused(index);
}
