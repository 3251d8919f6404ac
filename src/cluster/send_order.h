// SPDX-License-Identifier: GPL-2.0-or-later
/* What each host is to sample, as the arguments of "ibtop --send". */
#ifndef IBTOP_CLUSTER_SEND_ORDER_H
#define IBTOP_CLUSTER_SEND_ORDER_H

#include "sample/feed.h"
#include "source/selection.h"

struct send_order {
    struct schedule schedule; /* the caller keeps the count and the duration to itself */
    const struct selection *selection;
    enum source_choice source;
};

/* Ends the arguments with NULL. */
void send_order_write(const struct send_order *order, struct strings *arguments);
/* The value of --send: "traffic,link/errors", with the slow groups after the '/'. */
bool send_order_parse_groups(const char *text, metric_groups *groups, metric_groups *slow_groups,
                             struct error *error);

#endif
