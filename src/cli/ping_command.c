// SPDX-License-Identifier: GPL-2.0-or-later
/* `ibtop ping`: its options, which take one dash or two. */
#include "base/clock.h"
#include "base/message.h"
#include "cli/command.h"
#include "cli/launch_options.h"
#include "cluster/agent.h"
#include "ping/ping.h"

enum ping_format {
    PING_TEXT,
    PING_JSON
};

struct ping_settings {
    struct ping_job job;
    enum ping_format format;
};

static bool parse_count(const struct option_spec *spec, const char *value, void *field,
                        struct error *error)
{
    return option_count(spec, value, field, error) &&
           (*(uint64_t *)field <= PING_COUNT_MAX ||
            error_usage(error, "the most is %d probes for each link", PING_COUNT_MAX));
}

static bool parse_timeout(const struct option_spec *spec, const char *value, void *field,
                          struct error *error)
{
    const int64_t *timeout_ns = field;
    return option_duration(spec, value, field, error) &&
           ((*timeout_ns >= NS_PER_MS && *timeout_ns <= PING_TIMEOUT_MAX_S * NS_PER_S) ||
            error_usage(error, "give seconds, from 0.001 to %d", PING_TIMEOUT_MAX_S));
}

static bool parse_senders(const struct option_spec *spec, const char *value, void *field,
                          struct error *error)
{
    return option_count(spec, value, field, error) &&
           (*(uint64_t *)field <= HOSTS_MAX || error_usage(error, "the most is %d", HOSTS_MAX));
}

#define FIELD(name) offsetof(struct ping_settings, name)
static const struct option_spec table[] = {
    {"hostfile", 0, "FILE", option_text, FIELD(job.hostfile_path),
     "a line 'name ip1 ip2 ...' for each host, in rail order (nodes_ip.txt)"},
    {"fullmesh", 0, NULL, option_flag, FIELD(job.options.full_mesh),
     "probe each rail from each local rail, not only from its own"},
    {"count", 'c', "COUNT", parse_count, FIELD(job.options.count), "probes for each link (1)"},
    {"timeout", 't', "SECONDS", parse_timeout, FIELD(job.options.timeout_ns),
     "how long a reply may take (1)"},
    {"parallel", 'p', "N", option_count, FIELD(job.options.in_flight),
     "probes in flight (256, not counting those that seem lost)"},
    {"interfaces", 'I', "LIST", option_text, FIELD(job.options.interfaces),
     "the local rails, such as ib0,ib1 (those of RDMA devices)"},
    {"arp-rate", 0, "N", option_count, FIELD(job.options.arp_rate),
     "with --hosts, the links that all hosts together start in a second (5000)"},
    {"senders", 0, "N", parse_senders, FIELD(job.options.senders), NULL},
    {"log-dir", 0, "DIR", option_text, FIELD(job.log_folder),
     "where the CSV file goes (cluster_ping_check_log)"},
    {"format", 0, "text|json", option_choice, FIELD(format), "json is one object a line (text)"},
};
static const struct option_group ping_options = OPTION_GROUP("Probes", table, struct ping_settings);
static const struct option_group *const groups[] = {&ping_options, &launch_options};

static bool run(const struct invocation *invocation, int *status, struct error *error)
{
    const struct ping_settings *settings = invocation_settings(invocation, &ping_options);
    const struct cluster_request *request = invocation_settings(invocation, &launch_options);
    struct ping_job job = settings->job;
    struct cluster cluster = {0};
    struct ping_outcome outcome = {0};
    job.root = &invocation->root;
    job.view = settings->format == PING_JSON ? ping_json_view : &ping_text_view;
    job.cluster = cluster_is_requested(request) ? &cluster : NULL;
    job.log_folder = job.log_folder ? job.log_folder : "cluster_ping_check_log";
    if (invocation->operands.words.count)
        return error_usage(error, "'%s' is no option; the addresses come from --hostfile FILE",
                           invocation->operands.words.items[0]);
    if (!job.view)
        return error_needs_library(error, "--format json", "jansson");
    if (invocation->config_path)
        message(MESSAGE_WARNING, "ping takes nothing from --config; give --hostfile and --hosts");
    if (job.options.senders && agent_payload_path())
        return ping_serve(&job, error);
    const bool has_run = (!job.cluster || cluster_open(&cluster, request, job.root, error)) &&
                         ping_run(&job, &outcome, error);
    if (has_run)
        *status = outcome.interrupted ? 128 + SIGINT : !ping_tally_is_clean(outcome.tally);
    ping_outcome_free(&outcome);
    cluster_close(&cluster);
    return has_run;
}

const struct command ping_command = {
    .name = "ping",
    .summary = "Probe every host on every IP rail, and name what is at fault.",
    .usage = "[OPTIONS]",
    .examples = "ibtop ping                        each rail of each host in nodes_ip.txt\n"
                "ibtop ping -hostfile ips -fullmesh -c 3\n"
                "ibtop ping --hosts @nodes_ip.txt  from every host\n",
    .groups = groups,
    .group_count = LENGTH(groups),
    .one_dash = true,
    .run = run,
};
