// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/ping.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"
#include "cluster/agent.h"
#include "ping/merge.h"
#include "ping/sweep.h"
#include "ping/wire.h"

#include <stdio.h>
#include <unistd.h>

#define REPORT_GAP_NS (2 * NS_PER_S)

enum {
    DEFAULT_ARP_RATE = 5000
};

static struct ping_options with_defaults(struct ping_options options)
{
    options.count = options.count ? options.count : 1;
    options.timeout_ns = options.timeout_ns ? options.timeout_ns : NS_PER_S;
    options.arp_rate = options.arp_rate ? options.arp_rate : DEFAULT_ARP_RATE;
    return options;
}

static void tell_notes(const struct ping_plan *plan)
{
    VECTOR_EACH (note, &plan->notes)
        message(MESSAGE_NOTE, "%s", *note);
}

static bool show_progress(void *context, size_t finished, size_t failed, size_t total)
{
    (void)context;
    collector_show_progress(finished, failed, total);
    return true;
}

static bool run_plan(const struct ping_job *job, struct ping_plan *plan,
                     struct ping_outcome *outcome, struct error *error)
{
    struct collector collector;
    char host[HOSTFILE_NAME_MAX + 1] = "";
    gethostname(host, sizeof(host) - 1);
    char *name = plan->pairing.own_row == NO_ROW ? text_make_word(host)
                                                 : outcome->file.names.items[plan->pairing.own_row];
    if (!collector_start(&collector, outcome, &(struct strings){&name, 1, 1}, job->view,
                         job->log_folder, error))
        return false;
    sender_describe(outcome->tally->senders.items, plan, job->root);
    collector_add_sender(&collector, 0);
    tell_notes(plan);
    const bool has_run = sweep_run(plan, show_progress, NULL, &outcome->interrupted, error);
    for (size_t i = 0; has_run && i < plan->links.count; i++)
        collector_add_link(&collector, 0, &plan->links.items[i]);
    return collector_finish(&collector, has_run, error);
}

bool ping_run(const struct ping_job *job, struct ping_outcome *outcome, struct error *error)
{
    const struct ping_options options = with_defaults(job->options);
    struct collector collector;
    struct ping_plan plan;
    if (!hostfile_load(&outcome->file,
                       job->hostfile_path ? job->hostfile_path : PING_DEFAULT_HOSTFILE, error))
        return false;
    if (job->cluster)
        return collector_start(&collector, outcome, &job->cluster->hosts.names, job->view,
                               job->log_folder, error) &&
               collector_finish(&collector, merge_run(job->cluster, &options, &collector, error),
                                error);
    const bool has_run = ping_plan_make(&plan, &options, &outcome->file, job->root, error) &&
                         run_plan(job, &plan, outcome, error);
    ping_plan_free(&plan);
    return has_run;
}

static void send_message(const struct wire_message *message)
{
    struct buffer line = {0};
    wire_write(message, &line);
    fputs(buffer_text(&line), stdout);
    buffer_free(&line);
}

static bool send_progress(void *context, size_t finished, size_t failed, size_t total)
{
    int64_t *next_ns = context;
    if (clock_now_ns() < *next_ns)
        return true;
    *next_ns = clock_now_ns() + REPORT_GAP_NS;
    send_message(&(struct wire_message){
        .kind = WIRE_PROGRESS, .finished = finished, .failed = failed, .total = total});
    return fflush(stdout) == 0;
}

static bool serve_plan(struct ping_plan *plan, const struct sysroot *root, struct error *error)
{
    struct sender sender = {.rails = memory_new(plan->file->rail_count, sizeof(*sender.rails))};
    int64_t next_ns = 0;
    bool interrupted = false;
    sender_describe(&sender, plan, root);
    for (size_t i = 0; i < plan->file->rail_count; i++)
        if (sender.rails[i].is_used)
            send_message(&(struct wire_message){.kind = WIRE_RAIL,
                                                .own_row = sender.own_row,
                                                .rail_index = i,
                                                .rail = sender.rails[i]});
    free(sender.rails);
    tell_notes(plan);
    send_progress(&next_ns, 0, 0, plan->links.count);
    if (!sweep_run(plan, send_progress, &next_ns, &interrupted, error))
        return false;
    if (interrupted)
        return error_set(error, "interrupted");
    VECTOR_EACH (link, &plan->links)
        send_message(&(struct wire_message){.kind = WIRE_LINK, .link = *link});
    send_message(&(struct wire_message){.kind = WIRE_END, .total = plan->links.count});
    return true;
}

bool ping_serve(const struct ping_job *job, struct error *error)
{
    const struct ping_options options = with_defaults(job->options);
    struct hostfile file = {0};
    struct ping_plan plan = {0};
    const bool served = hostfile_load(&file, agent_payload_path(), error) &&
                        ping_plan_make(&plan, &options, &file, job->root, error) &&
                        serve_plan(&plan, job->root, error);
    ping_plan_free(&plan);
    hostfile_free(&file);
    return served;
}

void ping_outcome_free(struct ping_outcome *outcome)
{
    VECTOR_FREE(&outcome->causes);
    ping_tally_free(outcome->tally);
    hostfile_free(&outcome->file);
    free(outcome->log_path);
}
