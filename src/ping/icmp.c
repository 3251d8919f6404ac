// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/icmp.h"

#include "base/clock.h"

#include <errno.h>
#include <linux/sock_diag.h>
#include <linux/sockios.h>
#include <net/if.h>
#include <netinet/icmp6.h>
#include <netinet/ip_icmp.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BUFFER_BYTES = 8 << 20,
    RAW_ICMP_FILTER = 1, /* ICMP_FILTER: linux/icmp.h clashes with glibc's headers */
    PACKET_BYTES_MAX = 128
};

/* The same for both families, and as long as ping's. */
struct echo {
    uint8_t type, code;
    uint16_t checksum, id, sequence;
    struct icmp_mark mark;
    uint8_t padding[40];
};

static int open_socket(uint8_t family, bool *is_raw)
{
    const int protocol = family == AF_INET ? IPPROTO_ICMP : IPPROTO_ICMPV6;
    const int fd = socket(family, SOCK_DGRAM | SOCK_CLOEXEC | SOCK_NONBLOCK, protocol);
    *is_raw = fd < 0;
    return fd >= 0 ? fd : socket(family, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, protocol);
}

bool icmp_check_access(uint8_t family, struct error *error)
{
    bool is_raw = false;
    const int fd = open_socket(family, &is_raw);
    if (fd >= 0)
        return close(fd) == 0;
    if (errno != EPERM && errno != EACCES)
        return error_set(error, "can't open an %s socket: %s; check 'ulimit -n' and the kernel",
                         family == AF_INET ? "ICMP" : "ICMPv6", strerror(errno));
    return error_set(error,
                     "may not send ICMP: group %u is outside the sysctl net.ipv4.ping_group_range, "
                     "and ibtop lacks the capability CAP_NET_RAW; run it as root, or have root run "
                     "sysctl -w net.ipv4.ping_group_range='0 2147483647'",
                     (unsigned)getegid());
}

static bool set_option(int fd, int level, int name, int value)
{
    return setsockopt(fd, level, name, &value, sizeof(value)) == 0;
}

/* A raw socket hears all ICMP, and hides a full queue unless it is asked for errors. */
static void tame_raw_socket(const struct icmp_socket *icmp)
{
    struct icmp6_filter filter;
    if (icmp->family == AF_INET) {
        set_option(icmp->fd, SOL_RAW, RAW_ICMP_FILTER, ~(1 << ICMP_ECHOREPLY));
        set_option(icmp->fd, SOL_IP, IP_RECVERR, 1);
        return;
    }
    ICMP6_FILTER_SETBLOCKALL(&filter);
    ICMP6_FILTER_SETPASS(ICMP6_ECHO_REPLY, &filter);
    setsockopt(icmp->fd, SOL_ICMPV6, ICMP6_FILTER, &filter, sizeof(filter));
    set_option(icmp->fd, SOL_IPV6, IPV6_RECVERR, 1);
}

/* Before Linux 5.7 SO_BINDTODEVICE needs CAP_NET_RAW; choosing the way out never does. */
static bool bind_interface(const struct icmp_socket *icmp)
{
    char name[IF_NAMESIZE];
    const bool v4 = icmp->family == AF_INET;
    return if_indextoname(icmp->interface_index, name) &&
           (setsockopt(icmp->fd, SOL_SOCKET, SO_BINDTODEVICE, name, (socklen_t)strlen(name)) == 0 ||
            set_option(icmp->fd, v4 ? SOL_IP : SOL_IPV6, v4 ? IP_UNICAST_IF : IPV6_UNICAST_IF,
                       (int)htonl(icmp->interface_index)));
}

/* Routed rails choose their routing table by the source address. */
static bool bind_source(const struct icmp_socket *icmp, const struct address *source)
{
    struct sockaddr_in6 name;
    return !source->family || bind(icmp->fd, (const struct sockaddr *)&name,
                                   address_to_socket(source, icmp->interface_index, &name)) == 0;
}

int icmp_open(struct icmp_socket *icmp, uint8_t family, unsigned interface_index,
              const struct address *source)
{
    *icmp = (struct icmp_socket){.family = family, .interface_index = interface_index};
    icmp->fd = open_socket(family, &icmp->is_raw);
    if (icmp->fd < 0)
        return errno;
    if (!set_option(icmp->fd, SOL_SOCKET, SO_SNDBUFFORCE, BUFFER_BYTES))
        set_option(icmp->fd, SOL_SOCKET, SO_SNDBUF, BUFFER_BYTES);
    if (!set_option(icmp->fd, SOL_SOCKET, SO_RCVBUFFORCE, BUFFER_BYTES))
        set_option(icmp->fd, SOL_SOCKET, SO_RCVBUF, BUFFER_BYTES);
    set_option(icmp->fd, SOL_SOCKET, SO_TIMESTAMPNS, 1);
    set_option(icmp->fd, SOL_IP, IP_MTU_DISCOVER, IP_PMTUDISC_DO); /* saves choosing an IP ID */
    if (icmp->is_raw)
        tame_raw_socket(icmp);
    if (bind_interface(icmp) && bind_source(icmp, source))
        return 0;
    const int cause = errno;
    close(icmp->fd);
    return cause;
}

static uint16_t checksum(const struct echo *echo)
{
    uint16_t words[sizeof(*echo) / 2];
    uint32_t sum = 0;
    memcpy(words, echo, sizeof(words));
    for (size_t i = 0; i < LENGTH(words); i++)
        sum += words[i];
    sum = (sum & 0xffff) + (sum >> 16);
    return (uint16_t) ~(sum + (sum >> 16));
}

static void discard_errors(const struct icmp_socket *icmp)
{
    while (recv(icmp->fd, NULL, 0, MSG_ERRQUEUE) >= 0)
        continue;
}

int icmp_send(const struct icmp_socket *icmp, const struct address *target, struct icmp_mark mark)
{
    enum {
        RAW_TRIES = 4
    };
    struct sockaddr_in6 name;
    const socklen_t name_length = address_to_socket(target, icmp->interface_index, &name);
    struct echo echo = {.type = icmp->family == AF_INET ? ICMP_ECHO : ICMP6_ECHO_REQUEST,
                        .id = (uint16_t)mark.run,
                        .sequence = htons((uint16_t)mark.serial),
                        .mark = mark};
    if (icmp->is_raw && icmp->family == AF_INET)
        echo.checksum = checksum(&echo);
    /* A raw socket fails a send with the error of an earlier probe, once for each. */
    for (int tries = 1;; tries++) {
        if (sendto(icmp->fd, &echo, sizeof(echo), 0, (const void *)&name, name_length) >= 0)
            return 0;
        if (!icmp->is_raw || tries == RAW_TRIES)
            return errno;
        discard_errors(icmp);
    }
}

bool icmp_parse_reply(const uint8_t *packet, size_t length, uint8_t family, bool has_ip_header,
                      struct icmp_mark *mark)
{
    const size_t start = has_ip_header && length ? (packet[0] & 0xfU) * 4U : 0;
    if (length < start + offsetof(struct echo, padding) ||
        packet[start] != (family == AF_INET ? ICMP_ECHOREPLY : ICMP6_ECHO_REPLY))
        return false;
    memcpy(mark, packet + start + offsetof(struct echo, mark), sizeof(*mark));
    return true;
}

struct slot {
    struct sockaddr_in6 name;
    struct iovec vector;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(struct timespec))];
    uint8_t packet[PACKET_BYTES_MAX];
};

/* The stamp is wall time, so only its age is used. */
static int64_t find_age_ns(const struct msghdr *header, int64_t wall_ns)
{
    const struct cmsghdr *control = CMSG_FIRSTHDR(header);
    struct timespec stamp;
    if (!control || control->cmsg_level != SOL_SOCKET || control->cmsg_type != SCM_TIMESTAMPNS)
        return 0;
    memcpy(&stamp, CMSG_DATA(control), sizeof(stamp));
    const int64_t age_ns = wall_ns - (stamp.tv_sec * NS_PER_S + stamp.tv_nsec);
    return age_ns > 0 ? age_ns : 0;
}

bool icmp_receive(const struct icmp_socket *icmp, struct icmp_reply replies[ICMP_BATCH],
                  size_t *count)
{
    struct slot slots[ICMP_BATCH];
    struct mmsghdr messages[ICMP_BATCH];
    for (size_t i = 0; i < ICMP_BATCH; i++) {
        slots[i].vector = (struct iovec){slots[i].packet, sizeof(slots[i].packet)};
        messages[i].msg_hdr = (struct msghdr){.msg_name = &slots[i].name,
                                              .msg_namelen = sizeof(slots[i].name),
                                              .msg_iov = &slots[i].vector,
                                              .msg_iovlen = 1,
                                              .msg_control = slots[i].control,
                                              .msg_controllen = sizeof(slots[i].control)};
    }
    const int received = recvmmsg(icmp->fd, messages, ICMP_BATCH, 0, NULL);
    const bool was_interrupted = received < 0 && errno != EAGAIN;
    const int64_t wall_ns = clock_wall_ns(), now_ns = clock_now_ns();
    *count = 0;
    for (int i = 0; i < received; i++) {
        struct icmp_reply *reply = &replies[*count];
        reply->from = address_from_socket((const void *)&slots[i].name);
        reply->arrived_ns = now_ns - find_age_ns(&messages[i].msg_hdr, wall_ns);
        *count += icmp_parse_reply(slots[i].packet, messages[i].msg_len, icmp->family,
                                   icmp->is_raw && icmp->family == AF_INET, &reply->mark);
    }
    if (icmp->is_raw && received <= 0)
        discard_errors(icmp);
    return received == ICMP_BATCH || (icmp->is_raw && (received > 0 || was_interrupted));
}

bool icmp_is_clogged(const struct icmp_socket *icmp)
{
    int queued = 0, size = 0;
    socklen_t length = sizeof(size);
    return ioctl(icmp->fd, SIOCOUTQ, &queued) == 0 &&
           getsockopt(icmp->fd, SOL_SOCKET, SO_SNDBUF, &size, &length) == 0 && queued > size / 2;
}

uint32_t icmp_count_drops(const struct icmp_socket *icmp)
{
    uint32_t info[SK_MEMINFO_VARS] = {0};
    socklen_t length = sizeof(info);
    getsockopt(icmp->fd, SOL_SOCKET, SO_MEMINFO, info, &length);
    return info[SK_MEMINFO_DROPS];
}
