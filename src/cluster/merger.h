// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Merges the samples of many hosts into rounds. No I/O, no clock.
 *
 * Each host samples on its own grid. The rounds' grid starts at the last host's first sample, and a
 * round waits for a sample from each host that was sent after the round before was due. So a line
 * that is late holds its round back, and never slips into the next one.
 */
#ifndef IBTOP_CLUSTER_MERGER_H
#define IBTOP_CLUSTER_MERGER_H

#include "cluster/remote_host.h"
#include "sample/pacer.h"

struct merger {
    struct remote_host *hosts;
    size_t count;
    size_t awaited; /* hosts that the next round lacks */
    size_t failed;
    struct schedule schedule;
    struct pacer pacer; /* `done` once the last round is out */
    bool has_grid, is_gathering, has_heard;
    int64_t give_up_ns; /* on the awaited hosts */
    struct grouping notes;
};

/* `names` must outlive it. */
void merger_init(struct merger *merger, const struct strings *names,
                 const struct schedule *schedule);
/* All hosts that have not failed are being started again; a new baseline follows. */
void merger_restart(struct merger *merger, int64_t interval_ns);
void merger_take_line(struct merger *merger, size_t host, const char *line, struct relay_time now);
/* A sign of life, such as a host that has connected. */
void merger_take_news(struct merger *merger, int64_t now_ns);
/* The host will send no more, unless it is restarted. */
void merger_fail_host(struct merger *merger, size_t host, const char *why);
/* When to call merger_take_round next, if no line comes first; 0 for never. */
int64_t merger_wake_ns(const struct merger *merger);
/* Fills the empty sample, if a round is complete or has waited long enough. */
bool merger_take_round(struct merger *merger, struct relay_time now, struct sample *sample);
/* Why the hosts have failed, a line for each cause. */
void merger_explain(const struct merger *merger, struct error *error);
void merger_free(struct merger *merger);

#endif
