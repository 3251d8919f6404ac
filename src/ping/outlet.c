// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/outlet.h"

#include "base/clock.h"

#include <errno.h>
#include <unistd.h>

#define PATIENCE_NS (10 * NS_PER_S)

enum {
    SOCKETS_MAX = 512,
    READS_MAX = 1024 /* of one socket in a row: a flood must not hold up the rest */
};

static int add_socket(struct outlet *outlet, size_t channel, const struct ping_link *link)
{
    const struct neighbour_key key = ping_plan_key(outlet->plan, link);
    const struct address source = ping_plan_source(outlet->plan, link->from, &key.address);
    struct outlet_socket added = {.channel = channel};
    if (!source.family)
        return EADDRNOTAVAIL;
    if (outlet->sockets.count == SOCKETS_MAX)
        return EMFILE;
    const int cause = icmp_open(&added.icmp, key.address.family, key.interface_index, &source);
    if (cause)
        return cause;
    VECTOR_PUSH(&outlet->sockets, added);
    VECTOR_PUSH(&outlet->polled, (struct pollfd){.fd = added.icmp.fd, .events = POLLIN});
    outlet->channels[channel].socket = outlet->sockets.count;
    return 0;
}

/* Probes to dead addresses hold their socket's buffer for seconds, while ARP keeps trying. */
static void replace_clogged_socket(struct outlet *outlet, size_t channel,
                                   const struct ping_link *link)
{
    const size_t current = outlet->channels[channel].socket;
    if (!current || !icmp_is_clogged(&outlet->sockets.items[current - 1].icmp))
        return;
    for (size_t i = 0; i < outlet->sockets.count; i++) {
        if (outlet->sockets.items[i].channel == channel &&
            !icmp_is_clogged(&outlet->sockets.items[i].icmp)) {
            outlet->channels[channel].socket = i + 1;
            return;
        }
    }
    add_socket(outlet, channel, link);
}

static bool is_shortage(int cause)
{
    return cause == EAGAIN || cause == ENOBUFS || cause == ENOMEM || cause == EMFILE ||
           cause == ENFILE || cause == EADDRINUSE || cause == EINTR;
}

struct sending outlet_send(struct outlet *outlet, const struct ping_link *link,
                           struct icmp_mark mark)
{
    const struct address *target = hostfile_address(outlet->plan->file, link->host, link->to);
    const size_t channel = (size_t)link->from * FAMILY_COUNT + family_index(target);
    int64_t *blocked_since_ns = &outlet->channels[channel].blocked_since_ns;
    struct sending sending = {0};
    if (!outlet->channels[channel].socket)
        sending.cause = add_socket(outlet, channel, link);
    sending.sent_ns = clock_now_ns();
    if (!sending.cause) {
        sending.socket = (uint16_t)(outlet->channels[channel].socket - 1);
        sending.cause = icmp_send(&outlet->sockets.items[sending.socket].icmp, target, mark);
    }
    if (!is_shortage(sending.cause)) {
        sending.verdict = sending.cause ? SEND_REFUSED : SEND_DONE;
        *blocked_since_ns = 0;
        return sending;
    }
    replace_clogged_socket(outlet, channel, link);
    if (!*blocked_since_ns)
        *blocked_since_ns = sending.sent_ns;
    sending.verdict = sending.sent_ns - *blocked_since_ns < PATIENCE_NS ? SEND_LATER : SEND_UNABLE;
    return sending;
}

void outlet_receive(struct outlet *outlet, int64_t timeout_ns, reply_handler *handle, void *context)
{
    const struct timespec timeout = clock_timespec(timeout_ns > 0 ? timeout_ns : 0);
    struct icmp_reply replies[ICMP_BATCH];
    if (ppoll(outlet->polled.items, outlet->polled.count, &timeout, NULL) <= 0)
        return;
    for (size_t i = 0; i < outlet->polled.count; i++) {
        bool has_more = outlet->polled.items[i].revents != 0;
        for (size_t reads = 0, count = 0; has_more && reads < READS_MAX; reads++) {
            has_more = icmp_receive(&outlet->sockets.items[i].icmp, replies, &count);
            for (size_t j = 0; j < count; j++)
                handle(context, &replies[j]);
        }
    }
}

uint32_t outlet_count_drops(struct outlet *outlet, uint16_t socket)
{
    struct outlet_socket *found = &outlet->sockets.items[socket];
    found->drops = icmp_count_drops(&found->icmp);
    return found->drops;
}

void outlet_close(struct outlet *outlet)
{
    VECTOR_EACH (each, &outlet->sockets)
        close(each->icmp.fd);
    VECTOR_FREE(&outlet->sockets);
    VECTOR_FREE(&outlet->polled);
}
