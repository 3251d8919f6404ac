// SPDX-License-Identifier: GPL-2.0-or-later
/* The command lines of pdsh, clush and srun. */
#ifndef IBTOP_CLUSTER_LAUNCHER_H
#define IBTOP_CLUSTER_LAUNCHER_H

#include "cluster/launch.h"

/* Both lists end in NULL. */
struct launcher_command {
    struct strings argv, environment;
};

/* Adds to `input` what must go to the launcher's stdin first. */
bool launcher_compose(struct launcher_command *command, const struct cluster *cluster,
                      const struct hostlist *hosts, const struct launch_plan *plan,
                      struct buffer *input, struct error *error);
void launcher_command_free(struct launcher_command *command);
/* The signal on which it drops its hosts. */
int launcher_stop_signal(enum launcher launcher);

#endif
