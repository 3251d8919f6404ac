// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A launch's side on each host. The agent runs the ibtop command as its child, frames its output,
 * and ends it, with all that it has started, once the caller is gone or the time is up.
 */
#ifndef IBTOP_CLUSTER_AGENT_H
#define IBTOP_CLUSTER_AGENT_H

#include "base/loop.h"

/* For the command: its host's name in the caller's list, with `tells_names`. NULL if not launched.
 */
const char *agent_host_name(void);
/* For the command: a path from which it can read the plan's payload. NULL if not launched. */
const char *agent_payload_path(void);

/* `order` is the value of --agent. Gives the command's exit status. */
bool agent_run(struct loop *loop, const char *order, int *status, struct error *error);

#endif
