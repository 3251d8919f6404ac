// SPDX-License-Identifier: GPL-2.0-or-later
/* The feed of --hosts: keeps ibtop running on each host, and hands on their merged samples. */
#ifndef IBTOP_CLUSTER_HOSTS_FEED_H
#define IBTOP_CLUSTER_HOSTS_FEED_H

#include "cluster/cluster.h"
#include "sample/feed.h"
#include "source/selection.h"

/* The selection must outlive the feed. */
struct feed *hosts_feed_new(const struct cluster_request *request, const struct sysroot *root,
                            const struct selection *selection, enum source_choice source,
                            struct error *error);

#endif
