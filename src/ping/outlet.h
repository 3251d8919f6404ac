// SPDX-License-Identifier: GPL-2.0-or-later
/* The sockets through which one thread's probes leave, and what a failed send means. */
#ifndef IBTOP_PING_OUTLET_H
#define IBTOP_PING_OUTLET_H

#include "ping/icmp.h"
#include "ping/plan.h"

#include <poll.h>

enum send_verdict {
    SEND_DONE,
    SEND_LATER,   /* this host has no room for it yet */
    SEND_REFUSED, /* the link is broken at this end: no route, a firewall */
    SEND_UNABLE,  /* this host can't test the link */
};

struct outlet_socket {
    struct icmp_socket icmp;
    size_t channel;
    uint32_t drops; /* as last read */
};

/* Zeroed, with `plan` set, it is ready. */
struct outlet {
    const struct ping_plan *plan;
    VECTOR(struct outlet_socket) sockets;
    VECTOR(struct pollfd) polled;
    struct {
        size_t socket; /* the one in use, from 1 */
        int64_t blocked_since_ns;
    } channels[HOSTFILE_RAIL_MAX * FAMILY_COUNT];
};

struct sending {
    enum send_verdict verdict;
    int cause;
    uint16_t socket;
    int64_t sent_ns;
};

typedef void reply_handler(void *context, const struct icmp_reply *reply);

struct sending outlet_send(struct outlet *outlet, const struct ping_link *link,
                           struct icmp_mark mark);
/* Hands over every reply that has come, waiting up to `timeout_ns` for the first. */
void outlet_receive(struct outlet *outlet, int64_t timeout_ns, reply_handler *handle,
                    void *context);
/* Reads the socket's count of dropped replies afresh. */
uint32_t outlet_count_drops(struct outlet *outlet, uint16_t socket);
void outlet_close(struct outlet *outlet);

#endif
