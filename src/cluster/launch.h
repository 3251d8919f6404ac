// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * One ibtop command, run on many hosts at once. Its lines come back by host, and each host ends
 * with an outcome. Closing the launch, or the death of this process, ends the command on every host
 * with SIGTERM and later SIGKILL, and all that it has started. agent.h has the hosts' side.
 */
#ifndef IBTOP_CLUSTER_LAUNCH_H
#define IBTOP_CLUSTER_LAUNCH_H

#include "base/loop.h"
#include "cluster/cluster.h"
#include "cluster/outcome.h"

enum {
    LAUNCH_PAYLOAD_MAX = 16 << 20, /* pdsh carries only about 120 kB */
    LAUNCH_LINE_MAX = 16 << 20
};

struct launch_plan {
    const char *const *arguments; /* after "ibtop", ending in NULL; --sysroot is added */
    const struct hostlist *hosts; /* some of the cluster's; NULL for all. Indices refer to it */
    const char *payload;          /* text for agent_payload_path on every host, or NULL */
    bool tells_names;             /* the command uses agent_host_name */
    int64_t timeout_ns;           /* for the whole launch, connecting included; 0 for none */
};

/* Called from the loop. Each is optional. None may close the launch. */
struct launch_listener {
    /* The command has started there. */
    void (*started)(void *context, size_t host);
    /* A line of its stdout, without the line break. The listener may change it. */
    void (*line)(void *context, size_t host, char *text);
    /* A line of its stderr, without "ibtop: ", safe for a terminal. */
    void (*message)(void *context, size_t host, const char *text);
    /* Once for each host, after its last line. */
    void (*ended)(void *context, size_t host, const struct outcome *outcome);
    void *context;
};

struct launch;

/* The cluster and the plan's hosts must outlive the launch. */
struct launch *launch_start(const struct cluster *cluster, const struct launch_plan *plan,
                            struct loop *loop, const struct launch_listener *listener,
                            struct error *error);
/* Whether every host has ended. */
bool launch_is_over(const struct launch *launch);
/* Takes NULL too. The listener hears no more. */
void launch_close(struct launch *launch);

/*
 * Starts a launch, and runs the loop until it is over. It takes over SIGINT, SIGTERM and SIGHUP:
 * they end the hosts that are left as OUTCOME_INTERRUPTED, and make the result an error.
 */
bool launch_run(const struct cluster *cluster, const struct launch_plan *plan, struct loop *loop,
                const struct launch_listener *listener, struct error *error);

#endif
