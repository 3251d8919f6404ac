// SPDX-License-Identifier: GPL-2.0-or-later
/* A link is one local rail and one address that it probes. */
#ifndef IBTOP_PING_LINK_H
#define IBTOP_PING_LINK_H

#include <stdbool.h>
#include <stdint.h>

enum ping_status {
    PING_UNTESTED, /* the run was stopped, or this host could not do its part */
    PING_OK,
    PING_FAILED, /* some probe was lost */
    PING_STATUS_COUNT
};

struct ping_link {
    uint32_t host;    /* a row of the host file */
    uint8_t from, to; /* rails */
    uint8_t status;   /* enum ping_status */
    bool is_own;      /* this host's own address: its probes never reach the network */
    int32_t cause;    /* the errno that kept its probes from leaving, or 0 */
    uint32_t sent, received;
    double min_ms, mean_ms, max_ms, mdev_ms; /* if any was received */
};

extern const char *const ping_status_names[PING_STATUS_COUNT];

/* A link's cause in words; "" for 0. */
const char *ping_cause_text(int cause);

/* Of a link that was tested. */
static inline double ping_link_loss_percent(const struct ping_link *link)
{
    return link->sent ? 100.0 * (link->sent - link->received) / link->sent : 100;
}

#endif
