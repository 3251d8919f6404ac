// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes the senders' rails and links as they come, and hands them to the tally, log and view. */
#ifndef IBTOP_PING_COLLECTOR_H
#define IBTOP_PING_COLLECTOR_H

#include "ping/log.h"
#include "ping/view.h"

struct collector {
    struct ping_outcome *outcome;
    const struct ping_view *view;
    struct ping_log *log; /* or NULL */
    struct buffer out;
    int64_t start_ns;
};

/* `log_folder` may be NULL. After success, call collector_finish. */
bool collector_start(struct collector *collector, struct ping_outcome *outcome,
                     const struct strings *senders, const struct ping_view *view,
                     const char *log_folder, struct error *error);
/* Once the sender's rails have been filled in. */
void collector_add_sender(struct collector *collector, size_t sender);
void collector_add_link(struct collector *collector, size_t sender, const struct ping_link *link);
void collector_show_progress(size_t finished, size_t failed, size_t total);
/* Finds the causes and, if `has_run`, ends the view. */
bool collector_finish(struct collector *collector, bool has_run, struct error *error);

#endif
