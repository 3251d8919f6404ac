// SPDX-License-Identifier: GPL-2.0-or-later
/* `ibtop bench`: its options. */
#include "base/colour.h"
#include "bench/bench.h"
#include "bench/log.h"
#include "bench/worker.h"
#include "cli/command.h"
#include "cli/launch_options.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum bench_format {
    BENCH_TEXT,
    BENCH_JSON
};

struct bench_settings {
    struct bench_job job;
    enum bench_format format;
    const char *log_folder;
};

static bool parse_min(const struct option_spec *spec, const char *value, void *field,
                      struct error *error)
{
    (void)spec;
    return limit_parse_rate(value, field, error);
}

static bool parse_max(const struct option_spec *spec, const char *value, void *field,
                      struct error *error)
{
    (void)spec;
    return limit_parse_time(value, field, error);
}

static bool parse_byte(const struct option_spec *spec, const char *value, void *field,
                       struct error *error)
{
    (void)spec;
    uint64_t number = 0;
    if (!number_parse_u64(value, &number) || number > UINT8_MAX)
        return error_usage(error, "'%s' is not a whole number from 0 to 255", value);
    *(struct optional_number *)field = (struct optional_number){true, (uint32_t)number};
    return true;
}

#define FIELD(name) offsetof(struct bench_settings, name)
static const struct option_spec table[] = {
    {"device", 'd', "SPEC", option_text, FIELD(job.devices),
     "only these ports, such as 'mlx5_[0-3]'; for tcp, interfaces such as ib0,ib1"},
    {"min", 0, "RATE", parse_min, FIELD(job.min),
     "pass at 20GB/s, 180Gb/s, or 85% of the rail's usual data rate (70%)"},
    {"max", 0, "TIME", parse_max, FIELD(job.max), "latency passes up to this, such as 3us"},
    {"all-sizes", 'a', NULL, option_flag, FIELD(job.all_sizes),
     "a table and curve for messages of 2 bytes to 8 MB"},
    {"transport", 0, "RC|UC|UD", option_choice, FIELD(job.transport), "of the queue pairs (RC)"},
    {"bidirectional", 'b', NULL, option_flag, FIELD(job.bidirectional),
     "both ways at once; figures and limits are their sum"},
    {"duration", 'D', "SECONDS", option_duration, FIELD(job.duration_ns), "of each round (5)"},
    {"size", 's', "BYTES", option_count, FIELD(job.size), "of a message (65536; 2 for latency)"},
    {"iterations", 'n', "N", option_count, FIELD(job.iterations),
     "messages for latency, and of each size with --all-sizes (1000)"},
    {"qps", 'q', "N", option_count, FIELD(job.qps),
     "queue pairs (2) or TCP streams (4); on a bond, 8 for each member"},
    {"tclass", 0, "N", parse_byte, FIELD(job.traffic_class), "RoCE traffic class (the INI file's)"},
    {"gid-index", 'x', "N", parse_byte, FIELD(job.gid_index), "on every host (each one's RoCE v2)"},
    {"port", 0, "N", option_count, FIELD(job.first_port), "the servers' first TCP port (18515)"},
    {"hosts-per-group", 0, "N", option_count, FIELD(job.hosts_per_group), "for allreduce (all)"},
    {"gpus-per-host", 0, "N", option_count, FIELD(job.gpus_per_host),
     "for p2p and allreduce (all)"},
    {"timeout", 0, "TIME", option_duration, FIELD(job.timeout_ns),
     "for each run of a tool (30s more than --duration; 10m for --all-sizes and GPUs)"},
    {"force", 0, NULL, option_flag, FIELD(job.force), "load ports that are already busy"},
    {"log-dir", 0, "DIR", option_text, FIELD(log_folder), "keep the report and the tools' output"},
    {"format", 0, "text|json", option_choice, FIELD(format), "json is one object a line (text)"},
};
static const struct option_group bench_options = OPTION_GROUP("Test", table, struct bench_settings);
static const struct option_group *const groups[] = {&bench_options, &launch_options};

static bool read_test(const struct operands *operands, enum bench_test *test, struct error *error)
{
    if (operands->words.count != 1)
        return error_usage(error, "name one test: " BENCH_TEST_CHOICES);
    return option_choice(&(struct option_spec){.value = BENCH_TEST_CHOICES},
                         operands->words.items[0], test, error);
}

static bool run_job(const struct bench_job *job, bench_view *view, int *status, struct error *error)
{
    struct bench_outcome outcome = {0};
    struct buffer out = {0};
    const bool has_run = bench_run(job, &outcome, error) || outcome.interrupted;
    if (has_run || outcome.measurements.count || outcome.faults.count) {
        view(&outcome, colour_is_wanted(STDOUT_FILENO), &out);
        bench_log_add_report(job->log, &outcome);
    }
    fputs(buffer_text(&out), stdout);
    *status = outcome.interrupted ? 128 + SIGINT : bench_outcome_count_failures(&outcome) > 0;
    buffer_free(&out);
    bench_outcome_free(&outcome);
    return has_run;
}

static bool run(const struct invocation *invocation, int *status, struct error *error)
{
    const struct bench_settings *settings = invocation_settings(invocation, &bench_options);
    const struct cluster_request *request = invocation_settings(invocation, &launch_options);
    const struct operands *operands = &invocation->operands;
    bench_view *view = settings->format == BENCH_JSON ? bench_view_json : bench_view_text;
    struct bench_job job = settings->job;
    struct cluster cluster = {0};
    struct config config = {0};
    struct log_folder log = {0};
    if (operands->words.count == 1 && strcmp(operands->words.items[0], WORKER_OPERAND) == 0)
        return worker_run(&invocation->root, error);
    if (!view)
        return error_needs_library(error, "--format json", "jansson");
    job.root = &invocation->root;
    job.log = &log;
    job.cluster = cluster_is_requested(request) ? &cluster : NULL;
    const bool has_run =
        read_test(operands, &job.test, error) &&
        config_load(&config, invocation->config_path, error) &&
        bench_job_complete(&job, &config, error) &&
        (!job.cluster || cluster_open(&cluster, request, job.root, error)) &&
        (!settings->log_folder || log_folder_open(&log, settings->log_folder, "bench", error)) &&
        run_job(&job, view, status, error);
    log_folder_close(&log);
    cluster_close(&cluster);
    config_free(&config);
    return has_run;
}

const struct command bench_command = {
    .name = "bench",
    .summary = "Load each rail with the standard tools, and name the slow one.",
    .usage = BENCH_TEST_CHOICES " [OPTIONS]",
    .examples = "ibtop bench write --hosts 'gpu[01-64]'  every rail of every host\n"
                "ibtop bench latency --hosts gpu01,gpu02 --max 3us\n"
                "ibtop bench send --all-sizes            between this host's own ports\n"
                "ibtop bench allreduce --hosts @nodes --hosts-per-group 4\n",
    .groups = groups,
    .group_count = LENGTH(groups),
    .operand_choices = BENCH_TEST_CHOICES,
    .run = run,
};
