// SPDX-License-Identifier: GPL-2.0-or-later
/* One request to the kernel over netlink, and its replies. Only in builds with libmnl. */
#ifndef IBTOP_SOURCE_NETLINK_H
#define IBTOP_SOURCE_NETLINK_H

#include <libmnl/libmnl.h>
#include <stdbool.h>
#include <stdint.h>

struct netlink_request {
    _Alignas(struct nlmsghdr) char bytes[512];
};

/* Add to the message that it returns with mnl_nlmsg_put_extra_header and mnl_attr_put. */
struct nlmsghdr *netlink_start(struct netlink_request *request, uint16_t type, bool is_dump);
/*
 * Calls `take` for each reply, which returns MNL_CB_OK. On failure errno is the cause. `bus` is
 * NETLINK_ROUTE, NETLINK_RDMA, ...; each call has a socket of its own, so any thread may ask.
 */
bool netlink_ask(int bus, const struct nlmsghdr *request, mnl_cb_t take, void *context);

/* Attributes that lie one after another, as in a message or a nest. */
struct netlink_attributes {
    const char *at, *end;
};

/* `header_size` is that of the family's own header, such as struct dcbmsg; RDMA has none. */
struct netlink_attributes netlink_in_message(const struct nlmsghdr *message, size_t header_size);
/* None for NULL. */
struct netlink_attributes netlink_in_nest(const struct nlattr *nest);
/* The next one of that type, which it moves past; NULL at the end. */
const struct nlattr *netlink_next(struct netlink_attributes *attributes, uint16_t type);
const struct nlattr *netlink_find(struct netlink_attributes attributes, uint16_t type);
/* Copies the first `size` bytes of its value. False for NULL, or if it has fewer. */
bool netlink_copy(const struct nlattr *attribute, void *out, size_t size);
/* NULL for NULL, or if it is no string. */
const char *netlink_text(const struct nlattr *attribute);

#endif
