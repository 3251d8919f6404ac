// SPDX-License-Identifier: GPL-2.0-or-later
/* One host of --hosts: its samples that wait for their round, and its rows while it is silent. */
#ifndef IBTOP_CLUSTER_REMOTE_HOST_H
#define IBTOP_CLUSTER_REMOTE_HOST_H

#include "cluster/grouping.h"
#include "cluster/remote_clock.h"

struct waiting_sample {
    int64_t sent_ns; /* on the host's clock */
    struct sample sample;
};

/* Zeroed, with `reader.host` set, it is ready. */
struct remote_host {
    struct relay_reader reader;
    struct remote_clock clock;
    VECTOR(struct waiting_sample) waiting; /* oldest first */
    struct subject *stand_in;              /* its one row, until it has sent any */
    char *failure;                         /* why it has ended, or NULL */
    bool is_in_step;                       /* it had a sample for the last round */
    bool is_awaited;
    struct map told; /* what has been said of it */
};

/* False if the line can't be read. What there is to tell the user goes to `notes`. */
bool remote_host_take_line(struct remote_host *host, const char *line, struct relay_time now,
                           struct grouping *notes, struct error *error);
/* When it sent a waiting sample, on this host's clock. */
int64_t remote_host_sent_ns(const struct remote_host *host, size_t index);
void remote_host_drop_oldest(struct remote_host *host, size_t count);
/* Moves its oldest `count` samples into the merged one. */
void remote_host_deliver(struct remote_host *host, size_t count, struct sample *merged);
/* Adds its rows as silent. */
void remote_host_add_silence(struct remote_host *host, struct sample *merged,
                             struct grouping *notes);
/* Each text only once. */
void remote_host_tell(struct remote_host *host, const char *text, struct grouping *notes);
/* Its ibtop is being started again, perhaps after a reboot. */
void remote_host_restart(struct remote_host *host);
void remote_host_free(struct remote_host *host);

#endif
