// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/job.h"

#include "base/clock.h"
#include "base/text.h"
#include "config/site.h"
#include "model/spec.h"

#include <string.h>

enum {
    DEFAULT_PORT = 18515,
    DEFAULT_ITERATIONS = 1000,
    COUNT_MAX = 65535
};

const char *const bench_test_names[BENCH_TEST_COUNT] = {"write", "send", "read",     "latency",
                                                        "tcp",   "p2p",  "allreduce"};
const char *const path_kind_names[PATH_KIND_COUNT] = {"gpu_to_gpu", "gpu_to_far_gpu", "cpu_to_gpu",
                                                      "gpu_to_cpu", "gpu_pair"};

const char *bench_job_tool(const struct bench_job *job)
{
    static const char *const tools[BENCH_TEST_COUNT] = {
        "ib_write_bw", "ib_send_bw", "ib_read_bw", "ib_write_lat", "iperf3", "", ""};
    return job->test == BENCH_LATENCY && job->transport == TRANSPORT_UD ? "ib_send_lat"
                                                                        : tools[job->test];
}

const char *bench_job_remedy(const struct bench_job *job, bool is_collective)
{
    if (is_collective)
        return "install the MPI launcher, and all_reduce_perf from nccl-tests, rccl-tests or MCCL, "
               "or give their paths in the INI file's command";
    if (job->test == BENCH_P2P)
        return "install ROCm's TransferBench (package transferbench), or give its path in "
               "p2p_command under [bench]";
    return job->test == BENCH_TCP ? "install the package iperf3" : "install the package perftest";
}

static bool refuse_unless(const struct bench_job *job, bool is_given, bool suits,
                          const char *option, struct error *error)
{
    return !is_given || suits ||
           error_usage(error, "%s doesn't go with %s", option, bench_test_names[job->test]);
}

static bool check_options(const struct bench_job *job, struct error *error)
{
    const enum bench_test test = job->test;
    const bool is_perftest = test <= BENCH_LATENCY, is_network = test <= BENCH_TCP;
    const bool is_bandwidth = is_network && test != BENCH_LATENCY;
    if (job->all_sizes && (job->size || job->duration_ns))
        return error_usage(error, "--all-sizes sends a fixed number of messages of each size; "
                                  "leave out --size and --duration");
    if (job->iterations && (job->iterations < 5 || job->iterations > 100000000 ||
                            (test != BENCH_LATENCY && !job->all_sizes)))
        return error_usage(error, "--iterations takes 5 to 100000000, for latency or --all-sizes");
    if (job->duration_ns % NS_PER_S || job->duration_ns > 3600 * NS_PER_S)
        return error_usage(error, "--duration takes whole seconds, up to an hour");
    if (job->qps > 128 || job->first_port > COUNT_MAX || job->size > INT32_MAX ||
        job->gpus_per_host > COUNT_MAX)
        return error_usage(error,
                           "the most is 128 for --qps, 65535 for --port and --gpus-per-host, "
                           "and 2147483647 for --size");
    return refuse_unless(job, job->transport == TRANSPORT_UD,
                         test == BENCH_SEND || test == BENCH_LATENCY,
                         "--transport UD, which can only send,", error) &&
           refuse_unless(job, job->transport == TRANSPORT_UC, is_perftest && test != BENCH_READ,
                         "--transport UC, which can only write and send,", error) &&
           refuse_unless(job, job->all_sizes, is_perftest, "--all-sizes", error) &&
           refuse_unless(job, job->size, is_perftest, "--size", error) &&
           refuse_unless(job, job->gid_index.is_given, is_perftest, "--gid-index", error) &&
           refuse_unless(job, job->traffic_class.is_given, is_perftest, "--tclass", error) &&
           refuse_unless(job, job->bidirectional, is_bandwidth, "--bidirectional", error) &&
           refuse_unless(job, job->qps, is_bandwidth, "--qps", error) &&
           refuse_unless(job, job->duration_ns, is_bandwidth, "--duration", error) &&
           refuse_unless(job, job->max.value > 0, test == BENCH_LATENCY, "--max", error) &&
           refuse_unless(job, job->min.value > 0, test != BENCH_LATENCY, "--min", error) &&
           refuse_unless(job, job->min.is_share, is_bandwidth, "--min in percent", error) &&
           refuse_unless(job, job->hosts_per_group, test == BENCH_ALLREDUCE, "--hosts-per-group",
                         error) &&
           refuse_unless(job, job->gpus_per_host, !is_network, "--gpus-per-host", error);
}

static bool read_limit(const struct config *config, const char *name, const char *ending,
                       bool takes_share, struct limit *limit, struct error *error)
{
    char key[48];
    const struct config_entry *entry =
        config_find(config, &bench_section, text_format(key, sizeof(key), "%s_%s", name, ending));
    if (!entry || limit->value > 0)
        return true;
    const bool good =
        (strcmp(ending, "max") ? limit_parse_rate : limit_parse_time)(entry->value, limit, error) &&
        (takes_share || !limit->is_share ||
         error_set(error, "there is no link to take a share of; write a rate such as 40GB/s"));
    return good || config_blame(config, entry, error);
}

static bool read_count(const struct config *config, const char *key, uint64_t *count,
                       struct error *error)
{
    const struct config_entry *entry = config_find(config, &bench_section, key);
    if (!entry || *count ||
        (number_parse_u64(entry->value, count) && *count && *count <= COUNT_MAX))
        return true;
    error_set(error, "'%.60s' is not a whole number from 1 to %d", entry->value, COUNT_MAX);
    return config_blame(config, entry, error);
}

static const char *read_command(const struct config *config, const char *key)
{
    const struct config_entry *entry = config_find(config, &bench_section, key);
    return entry ? entry->value : NULL;
}

static bool read_p2p(struct bench_job *job, const struct config *config, struct error *error)
{
    job->command = read_command(config, "p2p_command");
    job->command = job->command ? job->command : "TransferBench p2p";
    job->pair_command = read_command(config, "gpu_pair_command");
    for (size_t kind = 0; kind < PATH_KIND_COUNT; kind++) {
        job->path_min[kind] = job->min;
        if (!read_limit(config, path_kind_names[kind], "min", false, &job->path_min[kind], error))
            return false;
    }
    if (job->path_min[PATH_GPU_TO_FAR_GPU].value == 0)
        job->path_min[PATH_GPU_TO_FAR_GPU] = job->path_min[PATH_GPU_TO_GPU];
    return true;
}

static bool read_limits(struct bench_job *job, const struct config *config, struct error *error)
{
    const char *name = bench_test_names[job->test];
    if (job->test == BENCH_P2P)
        return read_p2p(job, config, error);
    if (job->test == BENCH_LATENCY)
        return read_limit(config, name, "max", false, &job->max, error);
    if (job->test == BENCH_ALLREDUCE)
        job->command = read_command(config, "allreduce_command");
    return read_limit(config, name, "min", job->test != BENCH_ALLREDUCE, &job->min, error);
}

static void set_defaults(struct bench_job *job, const struct site *site)
{
    if (!job->traffic_class.is_given && site->has[SITE_TRAFFIC_CLASS])
        job->traffic_class = (struct optional_number){true, site->values[SITE_TRAFFIC_CLASS]};
    if (!job->devices && job->test != BENCH_TCP)
        job->devices = site->devices;
    if (!job->gpus_per_host && site->has[SITE_GPU_COUNT])
        job->gpus_per_host = site->values[SITE_GPU_COUNT];
    if (job->min.value == 0 && job->test <= BENCH_TCP)
        job->min = (struct limit){0.7, true};
    job->duration_ns = job->duration_ns ? job->duration_ns : 5 * NS_PER_S;
    job->iterations = job->iterations ? job->iterations : DEFAULT_ITERATIONS;
    job->first_port = job->first_port ? job->first_port : DEFAULT_PORT;
    if (!job->timeout_ns)
        job->timeout_ns = job->test > BENCH_TCP || job->all_sizes
                              ? 600 * NS_PER_S
                              : job->duration_ns + 30 * NS_PER_S;
}

bool bench_job_complete(struct bench_job *job, const struct config *config, struct error *error)
{
    struct site site = {0};
    struct spec spec = {0};
    if (!check_options(job, error) || !site_parse(&site, config, error) ||
        !read_limits(job, config, error) ||
        !read_count(config, "hosts_per_group", &job->hosts_per_group, error) ||
        !read_count(config, "gpus_per_host", &job->gpus_per_host, error))
        return false;
    set_defaults(job, &site);
    const bool good =
        !job->devices || job->test == BENCH_TCP || spec_parse(&spec, job->devices, error);
    spec_free(&spec);
    return good;
}
