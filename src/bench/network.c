// SPDX-License-Identifier: GPL-2.0-or-later
/* The command lines of perftest and iperf3, and the figure that is taken from a pair of them. */
#include "bench/pairs.h"

#include "base/clock.h"
#include "base/text.h"

#include <string.h>

#define ARRIVED_SHARE 0.9

static PRINTF_LIKE(3) void add_option(struct task *task, const char *option, const char *format,
                                      ...)
{
    struct buffer value = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&value, format, arguments);
    va_end(arguments);
    strings_add(&task->argv, option);
    strings_add(&task->argv, buffer_text(&value));
    buffer_free(&value);
}

/* One queue pair or connection fills only one member of a bond, and hashing needs spares. */
static size_t count_streams(const struct bench_job *job, const struct pair *pair)
{
    const unsigned client = pair->client->port->members, server = pair->server->port->members;
    const unsigned members = client > server ? client : server;
    return job->qps ? job->qps : members > 1 ? 8 * members : job->test == BENCH_TCP ? 4 : 2;
}

static void add_perftest_options(const struct bench_job *job, const struct pair *pair,
                                 const struct bench_port *port, struct task *task)
{
    static const char *const transports[] = {"RC", "UC", "UD"};
    const char *colon = strrchr(port->name, ':');
    add_option(task, "-d", "%.*s", colon ? (int)(colon - port->name) : 0, port->name);
    add_option(task, "-i", "%s", colon ? colon + 1 : "1");
    add_option(task, "-c", "%s", transports[job->transport]);
    strings_add(&task->argv, "-F");
    if (job->gid_index.is_given || port->gid >= 0)
        add_option(task, "-x", "%d",
                   job->gid_index.is_given ? (int)job->gid_index.value : port->gid);
    if (job->traffic_class.is_given && port->layer == LAYER_ETHERNET)
        VECTOR_PUSH(&task->argv, memory_format("--tclass=%u", job->traffic_class.value));
    if (job->size)
        add_option(task, "-s", "%zu", (size_t)job->size);
    if (job->all_sizes)
        strings_add(&task->argv, "-a");
    if (job->all_sizes || job->test == BENCH_LATENCY)
        add_option(task, "-n", "%zu", (size_t)job->iterations);
    if (job->test == BENCH_LATENCY)
        return;
    if (!job->all_sizes)
        add_option(task, "-D", "%d", (int)(job->duration_ns / NS_PER_S));
    add_option(task, "-q", "%zu", count_streams(job, pair));
    strings_add(&task->argv, "--report_gbits");
    if (job->bidirectional)
        strings_add(&task->argv, "-b");
}

static void add_iperf_options(const struct bench_job *job, const struct pair *pair,
                              const struct bench_port *port, struct task *task)
{
    add_option(task, "-B", "%s", port->address);
    if (*port->device_to_bind)
        add_option(task, "--bind-dev", "%s", port->device_to_bind);
    add_option(task, "-i", "0");
    if (task->is_server) {
        strings_add(&task->argv, "-s1");
        return;
    }
    add_option(task, "-c", "%s", pair->server->port->address);
    add_option(task, "-t", "%d", (int)(job->duration_ns / NS_PER_S));
    add_option(task, "-P", "%zu", count_streams(job, pair));
    add_option(task, "-f", "k");
    add_option(task, "--connect-timeout", "5000");
    if (job->bidirectional)
        strings_add(&task->argv, "--bidir");
}

static struct task *add_task(const struct crew *crew, const struct pair *pair, bool is_server,
                             struct tasks *tasks)
{
    const struct rail_end *end = is_server ? pair->server : pair->client;
    struct task *task = tasks_add(tasks, end->host);
    task->is_server = is_server;
    task->metered = end->port->name;
    task->numa = end->port->numa;
    strings_add(&task->argv, bench_job_tool(crew->job));
    add_option(task, "-p", PORT_PLACEHOLDER);
    (crew->job->test == BENCH_TCP ? add_iperf_options : add_perftest_options)(crew->job, pair,
                                                                              end->port, task);
    return task;
}

static void add_tasks(const struct crew *crew, const struct pair *pair, struct tasks *tasks)
{
    add_task(crew, pair, true, tasks);
    struct task *client = add_task(crew, pair, false, tasks);
    /* perftest only sets the test up by this name; the traffic goes from port to port. */
    if (crew->job->test != BENCH_TCP)
        strings_add(&client->argv, pair->client->host == pair->server->host
                                       ? "127.0.0.1"
                                       : crew->names.items[pair->server->host]);
}

static bool read_curve(const struct crew *crew, const struct pair *pair, const struct task *task,
                       struct curve *curve, struct error *error)
{
    const struct bench_job *job = crew->job;
    const char *tool = bench_job_tool(job), *output = buffer_text(&task->output);
    if (!task_check(task, crew, tool, bench_job_remedy(job, false), error))
        return false;
    const size_t streams = count_streams(job, pair) * (job->bidirectional ? 2 : 1);
    return (job->test == BENCH_TCP ? readout_iperf(output, streams, curve, error)
                                   : readout_perftest(output, curve, error)) ||
           error_prefix(error, "%s on %s", tool, crew->names.items[task->host]);
}

/* Bandwidth counts at the largest size, latency at the smallest. */
static double pick_figure(const struct bench_job *job, const struct curve *curve)
{
    return curve->items[job->test == BENCH_LATENCY ? 0 : curve->count - 1].value;
}

static void take_counters(const struct bench_job *job, const struct task *server,
                          const struct task *client, struct measurement *measurement)
{
    const struct task *source = job->test == BENCH_READ ? server : client;
    const struct task *sink = job->test == BENCH_READ ? client : server;
    struct buffer errors = {0};
    if (job->test != BENCH_LATENCY) {
        measurement->sent = source->tx + (job->bidirectional ? sink->tx : 0);
        measurement->received = sink->rx + (job->bidirectional ? source->rx : 0);
    }
    if (*client->errors && strcmp(client->errors, "none") != 0)
        buffer_format(&errors, "%s: %s", measurement->from, client->errors);
    if (server->metered != client->metered && *server->errors &&
        strcmp(server->errors, "none") != 0)
        buffer_format(&errors, "%s%s: %s", errors.length ? "; " : "", measurement->to,
                      server->errors);
    if (errors.length || (*client->errors && *server->errors))
        measurement->new_errors = memory_copy_text(errors.length ? buffer_text(&errors) : "none");
    buffer_free(&errors);
}

static void read_pair(const struct crew *crew, const struct pair *pair, const struct task *tasks,
                      struct measurement *measurement)
{
    const struct bench_job *job = crew->job;
    const struct task *server = &tasks[0], *client = &tasks[1];
    const bool is_unreliable = job->transport != TRANSPORT_RC && job->test != BENCH_LATENCY;
    /* Without acknowledgements the sender's figure says nothing of what arrived. */
    const struct task *witness = is_unreliable && job->test == BENCH_SEND ? server : client;
    const bool never_started = client->status < 0 && !client->problem;
    struct error error;
    take_counters(job, server, client, measurement);
    if (!never_started && !task_check(client, crew, client->argv.items[0], "", &error))
        witness = client;
    else if (never_started)
        witness = server;
    if (!read_curve(crew, pair, witness, &measurement->curve, &error)) {
        measurement_fail(measurement, &error, buffer_text(&witness->output));
        if (witness == client && server->status > 0)
            measurement_add_output(measurement, "server: ", buffer_text(&server->output));
        return;
    }
    const double figure = pick_figure(job, &measurement->curve);
    const bool is_blind = is_unreliable && job->test == BENCH_WRITE && !job->all_sizes &&
                          pair->client != pair->server;
    const bool was_lost = is_blind && measurement->received < figure * ARRIVED_SHARE;
    measurement_judge(measurement, was_lost ? measurement->received : figure);
}

struct pair_method pair_method_of_network(const struct bench_job *job)
{
    return (struct pair_method){job->test == BENCH_LATENCY ? FIGURE_TIME : FIGURE_GBIT, 2,
                                add_tasks, read_pair};
}
