// SPDX-License-Identifier: GPL-2.0-or-later
/* How an agent learns what to run, and under which name. */
#ifndef IBTOP_CLUSTER_AGENT_ORDER_H
#define IBTOP_CLUSTER_AGENT_ORDER_H

#include "cluster/hostlist.h"
#include "cluster/protocol.h"

struct agent_order {
    char name[HOST_NAME_LENGTH_MAX + 1];
    struct ticket ticket;
};

/* From "NAME:TICKET", and from stdin where that says so. Free the ticket, whatever the result. */
bool agent_order_receive(struct agent_order *order, const char *text, struct error *error);

#endif
