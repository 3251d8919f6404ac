// SPDX-License-Identifier: GPL-2.0-or-later
/* Sorts what a launcher prints into each host's lines, messages and outcome. No I/O. */
#ifndef IBTOP_CLUSTER_REPLIES_H
#define IBTOP_CLUSTER_REPLIES_H

#include "cluster/launch.h"

struct replies {
    enum launcher launcher;
    const struct hostlist *list;
    struct launch_listener listener;
    struct replying_host *hosts;
    size_t left;         /* hosts that have not ended */
    struct map tasks;    /* srun's labels */
    struct buffer said;  /* the launcher's own last complaint */
    struct buffer input; /* all that is to go to its stdin */
};

void replies_init(struct replies *replies, enum launcher launcher, const struct hostlist *list,
                  const struct launch_listener *listener);
/* One line of the launcher's stdout or stderr. */
void replies_take(struct replies *replies, char *line);
/* Gives up on the hosts where the command has not started. */
void replies_end_unstarted(struct replies *replies);
/* Ends the hosts that are left; OUTCOME_LOST says that the launcher has ended. */
void replies_end_all(struct replies *replies, enum outcome_kind kind);
void replies_free(struct replies *replies);

#endif
