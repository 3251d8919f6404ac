// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/netlink.h"

#include <errno.h>
#include <string.h>

struct nlmsghdr *netlink_start(struct netlink_request *request, uint16_t type, bool is_dump)
{
    *request = (struct netlink_request){0};
    struct nlmsghdr *message = mnl_nlmsg_put_header(request->bytes);
    message->nlmsg_type = type;
    message->nlmsg_flags = NLM_F_REQUEST | (is_dump ? NLM_F_DUMP : NLM_F_ACK);
    return message;
}

/* An acknowledgement and a dump's end both begin with an error number; libmnl ignores the end's. */
static int take_end(const struct nlmsghdr *message, void *context)
{
    (void)context;
    int result = 0;
    if (mnl_nlmsg_get_payload_len(message) >= sizeof(result))
        memcpy(&result, mnl_nlmsg_get_payload(message), sizeof(result));
    errno = -result;
    return result < 0 ? MNL_CB_ERROR : MNL_CB_STOP;
}

static bool exchange(struct mnl_socket *socket, const struct nlmsghdr *request, mnl_cb_t take,
                     void *context)
{
    mnl_cb_t ends[] = {[NLMSG_ERROR] = take_end, [NLMSG_DONE] = take_end};
    _Alignas(struct nlmsghdr) char replies[32768];
    int result = MNL_CB_OK;
    if (mnl_socket_sendto(socket, request, request->nlmsg_len) < 0)
        return false;
    while (result == MNL_CB_OK) {
        const ssize_t length = mnl_socket_recvfrom(socket, replies, sizeof(replies));
        if (length < 0 && errno != EINTR)
            return false;
        if (length > 0)
            result = mnl_cb_run2(replies, (size_t)length, 0, 0, take, context, ends,
                                 MNL_ARRAY_SIZE(ends));
    }
    return result == MNL_CB_STOP;
}

bool netlink_ask(int bus, const struct nlmsghdr *request, mnl_cb_t take, void *context)
{
    struct mnl_socket *socket = mnl_socket_open2(bus, SOCK_CLOEXEC);
    if (!socket)
        return false;
    const bool done = exchange(socket, request, take, context);
    const int cause = errno;
    mnl_socket_close(socket);
    errno = cause;
    return done;
}

struct netlink_attributes netlink_in_message(const struct nlmsghdr *message, size_t header_size)
{
    if (mnl_nlmsg_get_payload_len(message) < NLMSG_ALIGN(header_size))
        return (struct netlink_attributes){0};
    return (struct netlink_attributes){mnl_nlmsg_get_payload_offset(message, header_size),
                                       (const char *)message + message->nlmsg_len};
}

struct netlink_attributes netlink_in_nest(const struct nlattr *nest)
{
    if (!nest)
        return (struct netlink_attributes){0};
    return (struct netlink_attributes){mnl_attr_get_payload(nest),
                                       (const char *)nest + nest->nla_len};
}

const struct nlattr *netlink_next(struct netlink_attributes *attributes, uint16_t type)
{
    while (attributes->at) {
        const struct nlattr *attribute = (const void *)attributes->at;
        if (!mnl_attr_ok(attribute, (int)(attributes->end - attributes->at)))
            break;
        attributes->at = (const char *)mnl_attr_next(attribute);
        if (mnl_attr_get_type(attribute) == type)
            return attribute;
    }
    return NULL;
}

const struct nlattr *netlink_find(struct netlink_attributes attributes, uint16_t type)
{
    return netlink_next(&attributes, type);
}

bool netlink_copy(const struct nlattr *attribute, void *out, size_t size)
{
    if (!attribute || mnl_attr_get_payload_len(attribute) < size)
        return false;
    memcpy(out, mnl_attr_get_payload(attribute), size);
    return true;
}

const char *netlink_text(const struct nlattr *attribute)
{
    return attribute && mnl_attr_validate(attribute, MNL_TYPE_NUL_STRING) == 0
               ? mnl_attr_get_str(attribute)
               : NULL;
}
