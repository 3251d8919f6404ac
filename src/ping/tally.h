// SPDX-License-Identifier: GPL-2.0-or-later
/* The links of all senders, counted in each way that points at a cause. Only failed ones are kept.
 */
#ifndef IBTOP_PING_TALLY_H
#define IBTOP_PING_TALLY_H

#include "ping/sender.h"

struct link_counts {
    uint32_t of[PING_STATUS_COUNT];
};

struct fault {
    uint64_t key; /* of its cause */
    uint32_t sender, host;
    uint8_t from, to;
    int16_t cause;
    float loss_percent;
};

struct ping_tally {
    const struct hostfile *file;
    VECTOR(struct sender) senders;
    struct link_counts total;
    int untested_cause;
    /* These leave out a host's links to itself. */
    struct link_counts *by_target; /* host, rail */
    struct link_counts *by_port;   /* sender, rail */
    struct link_counts by_rails[HOSTFILE_RAIL_MAX][HOSTFILE_RAIL_MAX];
    VECTOR(struct fault) faults;
};

struct ping_tally *ping_tally_new(const struct hostfile *file, const struct strings *sender_names);
void ping_tally_add(struct ping_tally *tally, size_t sender, const struct ping_link *link);
/* Whether a link to another host was tried: those to the sender itself never leave it. */
bool ping_tally_has_peer(const struct ping_tally *tally);
/* Whether there was such a link, and every link was tested and passed, on every sender. */
bool ping_tally_is_clean(const struct ping_tally *tally);
void ping_tally_free(struct ping_tally *tally);

static inline uint32_t link_counts_tested(const struct link_counts *counts)
{
    return counts->of[PING_OK] + counts->of[PING_FAILED];
}

#endif
