// SPDX-License-Identifier: GPL-2.0-or-later
/* An Ethernet interface's priority flow control and trust mode, through DCB netlink. */
#ifndef IBTOP_SOURCE_DCB_H
#define IBTOP_SOURCE_DCB_H

#include "base/error.h"
#include "model/metric.h"

enum {
    DSCP_COUNT = 64
};

struct dcb {
    bool has_pfc;        /* the driver reports the next three */
    uint8_t pfc_enabled; /* a bit for each priority */
    /* Drivers that don't count pauses leave these at 0. */
    uint64_t pauses_sent[PFC_PRIORITIES], pauses_received[PFC_PRIORITIES];
    /* It has DSCP entries in its APP table: that is how drivers show that they trust DSCP. */
    bool trusts_dscp;
    int8_t priority_of_dscp[DSCP_COUNT]; /* -1 where there is no entry */
};

struct nlmsghdr;

/* This host's interface, for any user. Ask a bond's members, not the bond. */
bool dcb_read(const char *netdev, struct dcb *dcb, struct error *error);
/* From a reply to DCB_CMD_IEEE_GET. Only in builds with libmnl. */
void dcb_parse(const struct nlmsghdr *reply, struct dcb *dcb);

#endif
