// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/collector.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"

#include <stdio.h>

enum {
    CHUNK_BYTES = 1 << 16
};

bool collector_start(struct collector *collector, struct ping_outcome *outcome,
                     const struct strings *senders, const struct ping_view *view,
                     const char *log_folder, struct error *error)
{
    *collector = (struct collector){.outcome = outcome, .view = view, .start_ns = clock_now_ns()};
    outcome->tally = ping_tally_new(&outcome->file, senders);
    if (log_folder)
        collector->log = ping_log_open(log_folder, outcome->tally, error);
    return !log_folder || collector->log;
}

static void print(struct collector *collector)
{
    if (!collector->out.length)
        return;
    message_progress("");
    fputs(buffer_text(&collector->out), stdout);
    fflush(stdout);
    buffer_truncate(&collector->out, 0);
}

void collector_add_sender(struct collector *collector, size_t sender)
{
    if (collector->view->sender)
        collector->view->sender(collector->outcome->tally, sender, &collector->out);
    print(collector);
}

void collector_add_link(struct collector *collector, size_t sender, const struct ping_link *link)
{
    ping_tally_add(collector->outcome->tally, sender, link);
    if (collector->log)
        ping_log_add(collector->log, sender, link);
    if (collector->view->link)
        collector->view->link(collector->outcome->tally, sender, link, &collector->out);
    if (collector->out.length > CHUNK_BYTES)
        print(collector);
}

void collector_show_progress(size_t finished, size_t failed, size_t total)
{
    char text[80];
    message_progress(text_format(text, sizeof(text), "%zu of %zu links (%zu%%), %zu failed",
                                 finished, total, total ? 100 * finished / total : 0, failed));
}

bool collector_finish(struct collector *collector, bool has_run, struct error *error)
{
    struct ping_outcome *outcome = collector->outcome;
    const bool logged = !collector->log || ping_log_finish(collector->log, error);
    outcome->duration_ns = clock_now_ns() - collector->start_ns;
    if (collector->log && logged && ping_log_path(collector->log))
        outcome->log_path = memory_copy_text(ping_log_path(collector->log));
    causes_find(outcome->tally, &outcome->causes);
    message_progress("");
    if (has_run && collector->view->end)
        collector->view->end(outcome, &collector->out);
    print(collector);
    ping_log_free(collector->log);
    buffer_free(&collector->out);
    return has_run && logged;
}
