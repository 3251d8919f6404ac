// SPDX-License-Identifier: GPL-2.0-or-later
/* A whole run of `ibtop ping`: from this host, or from each host of a cluster. */
#ifndef IBTOP_PING_PING_H
#define IBTOP_PING_PING_H

#include "cluster/cluster.h"
#include "ping/view.h"

#define PING_DEFAULT_HOSTFILE "nodes_ip.txt"

struct ping_job {
    struct ping_options options; /* what is zero gets its default */
    const char *hostfile_path;   /* NULL for the default */
    const char *log_folder;      /* NULL for no log */
    const struct sysroot *root;
    const struct cluster *cluster; /* NULL for this host alone */
    const struct ping_view *view;
};

/* `outcome` starts zeroed; free it whatever the result. */
bool ping_run(const struct ping_job *job, struct ping_outcome *outcome, struct error *error);
/* A launched host's part: it reports on stdout, in wire.h's lines. */
bool ping_serve(const struct ping_job *job, struct error *error);
void ping_outcome_free(struct ping_outcome *outcome);

#endif
