// SPDX-License-Identifier: GPL-2.0-or-later
/* Which hosts to work on, and which of the site's launchers reaches them. */
#ifndef IBTOP_CLUSTER_CLUSTER_H
#define IBTOP_CLUSTER_CLUSTER_H

#include "cluster/hostlist.h"
#include "source/sysfs.h"

enum launcher {
    LAUNCHER_AUTO,
    LAUNCHER_PDSH,
    LAUNCHER_CLUSH,
    LAUNCHER_SRUN,
    LAUNCHER_COUNT
};

/* What the user asked for; cli/launch_options.h fills one. */
struct cluster_request {
    struct strings hosts; /* each as hostlist_add takes it */
    const char *job;
    enum launcher launcher;
    const char *program; /* ibtop's path on the hosts, or NULL to look for it */
};

struct cluster {
    struct hostlist hosts;
    enum launcher launcher;
    char job[24];
    const char *program;
    const char *sysroot; /* passed on to each host; "" for none */
};

extern const char *const launcher_names[LAUNCHER_COUNT];

/* Whether any of the options was given. */
bool cluster_is_requested(const struct cluster_request *request);
/* Lists the hosts and finds a launcher. Call cluster_close afterwards, whatever the result. */
bool cluster_open(struct cluster *cluster, const struct cluster_request *request,
                  const struct sysroot *root, struct error *error);
void cluster_close(struct cluster *cluster);

#endif
