// SPDX-License-Identifier: GPL-2.0-or-later
/* ICMP echo from one interface and address, on a ping socket or else a raw one. */
#ifndef IBTOP_PING_ICMP_H
#define IBTOP_PING_ICMP_H

#include "base/error.h"
#include "source/address.h"

struct icmp_socket {
    int fd;
    bool is_raw;
    uint8_t family;
    unsigned interface_index;
};

/* What an echo carries there and back. */
struct icmp_mark {
    uint64_t run;
    uint64_t serial;
};

struct icmp_reply {
    struct icmp_mark mark;
    struct address from;
    int64_t arrived_ns; /* monotonic, by the kernel's stamp: a late read doesn't add to it */
};

enum {
    ICMP_BATCH = 64
};

/* Whether this user may send ICMP. The error names the sysctl and the capability. */
bool icmp_check_access(uint8_t family, struct error *error);
/* `source` may be none. Returns 0 or an errno. */
int icmp_open(struct icmp_socket *icmp, uint8_t family, unsigned interface_index,
              const struct address *source);
/* Never blocks. Returns 0 or an errno. */
int icmp_send(const struct icmp_socket *icmp, const struct address *target, struct icmp_mark mark);
/* Never blocks. Returns false once nothing more is waiting. */
bool icmp_receive(const struct icmp_socket *icmp, struct icmp_reply replies[ICMP_BATCH],
                  size_t *count);
/* Whether most of its send buffer is taken, as by probes that wait for ARP. */
bool icmp_is_clogged(const struct icmp_socket *icmp);
/* How many packets its receive buffer has had no room for. */
uint32_t icmp_count_drops(const struct icmp_socket *icmp);
/* `packet` starts at the IP header where `has_ip_header`, else at the ICMP one. */
bool icmp_parse_reply(const uint8_t *packet, size_t length, uint8_t family, bool has_ip_header,
                      struct icmp_mark *mark);

#endif
