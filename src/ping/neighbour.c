// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/neighbour.h"

#include "base/clock.h"
#include "source/netlink.h"

#include <errno.h>
#include <linux/neighbour.h>
#include <linux/rtnetlink.h>
#include <string.h>

enum {
    REMOVAL_BYTES_MAX = 64
};

struct neighbours {
    struct mnl_socket *socket; /* for removals */
    size_t queued_bytes;
    _Alignas(struct nlmsghdr) char queue[4096];
};

struct neighbours *neighbours_open(struct error *error)
{
    struct mnl_socket *socket = mnl_socket_open2(NETLINK_ROUTE, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (!socket) {
        error_set(error, "can't open a netlink socket: %s; check 'ulimit -n'", strerror(errno));
        return NULL;
    }
    struct neighbours *neighbours = memory_new(1, sizeof(*neighbours));
    neighbours->socket = socket;
    return neighbours;
}

/* The only replies are errors, for entries that were never made or have gone already. */
static void flush(struct neighbours *neighbours)
{
    if (!neighbours->queued_bytes)
        return;
    mnl_socket_sendto(neighbours->socket, neighbours->queue, neighbours->queued_bytes);
    neighbours->queued_bytes = 0;
    while (recv(mnl_socket_get_fd(neighbours->socket), NULL, 0, 0) >= 0)
        continue;
}

void neighbours_close(struct neighbours *neighbours)
{
    if (!neighbours)
        return;
    flush(neighbours);
    mnl_socket_close(neighbours->socket);
    free(neighbours);
}

void neighbours_remove(struct neighbours *neighbours, const struct neighbour_key *key)
{
    if (neighbours->queued_bytes + REMOVAL_BYTES_MAX > sizeof(neighbours->queue))
        flush(neighbours);
    struct nlmsghdr *message = mnl_nlmsg_put_header(neighbours->queue + neighbours->queued_bytes);
    struct ndmsg *header = mnl_nlmsg_put_extra_header(message, sizeof(*header));
    message->nlmsg_type = RTM_DELNEIGH;
    message->nlmsg_flags = NLM_F_REQUEST;
    header->ndm_family = key->address.family;
    header->ndm_ifindex = (int)key->interface_index;
    mnl_attr_put(message, NDA_DST, address_size(&key->address), key->address.bytes);
    neighbours->queued_bytes += message->nlmsg_len;
}

/* The kernel looks at the privilege first, and only then finds that the request names nothing. */
bool neighbours_may_remove(struct neighbours *neighbours)
{
    (void)neighbours;
    struct netlink_request request;
    struct nlmsghdr *message = netlink_start(&request, RTM_DELNEIGH, false);
    mnl_nlmsg_put_extra_header(message, sizeof(struct ndmsg));
    return netlink_ask(NETLINK_ROUTE, message, NULL, NULL) || errno == EINVAL;
}

struct table_query {
    struct neighbour_table *table;
    unsigned interface_index;
};

static void copy_time(struct netlink_attributes parameters, uint16_t type, int64_t *time_ns)
{
    uint64_t ms = 0;
    if (netlink_copy(netlink_find(parameters, type), &ms, sizeof(ms)) && ms < INT32_MAX)
        *time_ns = (int64_t)ms * NS_PER_MS;
}

/* The table and its default times come first, then each interface's times. */
static int take_table(const struct nlmsghdr *message, void *context)
{
    const struct table_query *query = context;
    struct neighbour_table *table = query->table;
    const struct netlink_attributes all = netlink_in_message(message, sizeof(struct ndtmsg));
    const struct netlink_attributes parameters = netlink_in_nest(netlink_find(all, NDTA_PARMS));
    struct ndt_config config;
    uint32_t index = 0;
    if (netlink_copy(netlink_find(all, NDTA_CONFIG), &config, sizeof(config))) {
        table->entries = config.ndtc_entries;
        netlink_copy(netlink_find(all, NDTA_THRESH2), &table->soft_limit, sizeof(uint32_t));
        netlink_copy(netlink_find(all, NDTA_THRESH3), &table->limit, sizeof(uint32_t));
    }
    netlink_copy(netlink_find(parameters, NDTPA_IFINDEX), &index, sizeof(index));
    if (!index || index == query->interface_index) {
        copy_time(parameters, NDTPA_BASE_REACHABLE_TIME, &table->reachable_ns);
        copy_time(parameters, NDTPA_GC_STALETIME, &table->stale_ns);
        copy_time(parameters, NDTPA_RETRANS_TIME, &table->retransmit_ns);
    }
    return MNL_CB_OK;
}

bool neighbours_read_table(struct neighbours *neighbours, uint8_t family, unsigned interface_index,
                           struct neighbour_table *table)
{
    struct netlink_request request;
    struct table_query query = {table, interface_index};
    struct nlmsghdr *message = netlink_start(&request, RTM_GETNEIGHTBL, true);
    ((struct ndtmsg *)mnl_nlmsg_put_extra_header(message, sizeof(struct ndtmsg)))->ndtm_family =
        family;
    *table = (struct neighbour_table){0};
    flush(neighbours);
    return netlink_ask(NETLINK_ROUTE, message, take_table, &query) && table->limit;
}

struct list_query {
    struct neighbour_keys *keys;
    uint32_t permanent;
};

static int take_entry(const struct nlmsghdr *message, void *context)
{
    struct list_query *query = context;
    const struct ndmsg *header = mnl_nlmsg_get_payload(message);
    const struct nlattr *address =
        netlink_find(netlink_in_message(message, sizeof(*header)), NDA_DST);
    if (!address || header->ndm_state == NUD_FAILED || header->ndm_state == NUD_NONE)
        return MNL_CB_OK;
    struct neighbour_key key = {{.family = header->ndm_family}, (unsigned)header->ndm_ifindex};
    if (netlink_copy(address, key.address.bytes, address_size(&key.address)))
        VECTOR_PUSH(query->keys, key);
    query->permanent +=
        (header->ndm_state & NUD_PERMANENT) || (header->ndm_flags & NTF_EXT_LEARNED);
    return MNL_CB_OK;
}

bool neighbours_list(struct neighbours *neighbours, uint8_t family, struct neighbour_keys *keys,
                     uint32_t *permanent)
{
    (void)neighbours;
    struct netlink_request request;
    struct list_query query = {.keys = keys};
    struct nlmsghdr *message = netlink_start(&request, RTM_GETNEIGH, true);
    ((struct ndmsg *)mnl_nlmsg_put_extra_header(message, sizeof(struct ndmsg)))->ndm_family =
        family;
    const bool listed = netlink_ask(NETLINK_ROUTE, message, take_entry, &query);
    *permanent = query.permanent;
    return listed;
}

static int take_route(const struct nlmsghdr *message, void *is_routed)
{
    const struct netlink_attributes all = netlink_in_message(message, sizeof(struct rtmsg));
    *(bool *)is_routed = netlink_find(all, RTA_GATEWAY) || netlink_find(all, RTA_VIA);
    return MNL_CB_OK;
}

bool neighbours_is_routed(struct neighbours *neighbours, const struct neighbour_key *key,
                          const struct address *source)
{
    (void)neighbours;
    struct netlink_request request;
    struct nlmsghdr *message = netlink_start(&request, RTM_GETROUTE, false);
    bool is_routed = false;
    ((struct rtmsg *)mnl_nlmsg_put_extra_header(message, sizeof(struct rtmsg)))->rtm_family =
        key->address.family;
    mnl_attr_put(message, RTA_DST, address_size(&key->address), key->address.bytes);
    mnl_attr_put_u32(message, RTA_OIF, key->interface_index);
    if (source->family)
        mnl_attr_put(message, RTA_SRC, address_size(source), source->bytes);
    return netlink_ask(NETLINK_ROUTE, message, take_route, &is_routed) && is_routed;
}
