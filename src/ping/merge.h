// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the probes from every host of a cluster, and collects what each reports. */
#ifndef IBTOP_PING_MERGE_H
#define IBTOP_PING_MERGE_H

#include "cluster/cluster.h"
#include "ping/collector.h"

/* The collector's senders are the cluster's hosts. One that fails gets a `problem`. */
bool merge_run(const struct cluster *cluster, const struct ping_options *options,
               struct collector *collector, struct error *error);

#endif
