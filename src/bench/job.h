// SPDX-License-Identifier: GPL-2.0-or-later
/* What `ibtop bench` is asked to do: the options, completed from the INI file. */
#ifndef IBTOP_BENCH_JOB_H
#define IBTOP_BENCH_JOB_H

#include "bench/limit.h"
#include "cluster/cluster.h"
#include "config/config.h"
#include "source/log_folder.h"

#define BENCH_TEST_CHOICES "write|send|read|latency|tcp|p2p|allreduce"

enum bench_test {
    BENCH_WRITE,
    BENCH_SEND,
    BENCH_READ,
    BENCH_LATENCY,
    BENCH_TCP,
    BENCH_P2P,
    BENCH_ALLREDUCE,
    BENCH_TEST_COUNT
};

enum transport {
    TRANSPORT_RC,
    TRANSPORT_UC,
    TRANSPORT_UD
};

enum path_kind {
    PATH_GPU_TO_GPU,
    PATH_GPU_TO_FAR_GPU, /* on another NUMA node */
    PATH_CPU_TO_GPU,
    PATH_GPU_TO_CPU,
    PATH_GPU_PAIR, /* between hosts */
    PATH_KIND_COUNT
};

struct optional_number {
    bool is_given;
    uint32_t value;
};

/* What is zero or NULL comes from the INI file, or gets its default. */
struct bench_job {
    enum bench_test test;
    const struct sysroot *root;
    const struct cluster *cluster; /* NULL for this host alone */
    struct log_folder *log;        /* for what the tools print */
    const char *devices;           /* a SPEC; for tcp, a list of interfaces */
    struct limit min, max;
    int64_t duration_ns, timeout_ns;
    uint64_t size, iterations, qps, first_port, hosts_per_group, gpus_per_host;
    enum transport transport;
    struct optional_number traffic_class, gid_index;
    bool all_sizes, bidirectional, force;
    /* From the INI file alone: */
    struct limit path_min[PATH_KIND_COUNT];
    const char *command, *pair_command;
};

extern const char *const bench_test_names[BENCH_TEST_COUNT];
extern const char *const path_kind_names[PATH_KIND_COUNT];

/* Refuses options that don't go together. The job then points into the config. */
bool bench_job_complete(struct bench_job *job, const struct config *config, struct error *error);
/* The program that each host needs; "" where the INI file's command decides. */
const char *bench_job_tool(const struct bench_job *job);
/* "install the package perftest", for a program that is missing. */
const char *bench_job_remedy(const struct bench_job *job, bool is_collective);

#endif
