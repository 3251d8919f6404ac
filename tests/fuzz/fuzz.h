// SPDX-License-Identifier: GPL-2.0-or-later
/* The parsers' fuzz targets, and what they share. libFuzzer and the corpus test both run them. */
#ifndef IBTOP_TESTS_FUZZ_FUZZ_H
#define IBTOP_TESTS_FUZZ_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct fuzz_input {
    const uint8_t *bytes;
    size_t size;
    char *text; /* a copy that ends in NUL, for the target to cut up */
};

/* Returns whether the parser took the input. Aborts if a property doesn't hold. */
typedef bool fuzz_function(const struct fuzz_input *input);

struct fuzz_target {
    const char *name;   /* also of its folder in the corpus */
    fuzz_function *run; /* NULL if this build lacks a library that it needs */
};

/* Ends with one without a name. */
extern const struct fuzz_target fuzz_targets[];

fuzz_function fuzz_text, fuzz_duration, fuzz_options, fuzz_spec, fuzz_rule, fuzz_time,
    fuzz_sysfs_value, fuzz_sysfs_tree, fuzz_kernel_log, fuzz_mad, fuzz_icmp, fuzz_host_list,
    fuzz_hosts_file, fuzz_ping_file, fuzz_name_map, fuzz_ticket, fuzz_launcher, fuzz_facts,
    fuzz_squeue, fuzz_ping_hosts, fuzz_bench_hosts, fuzz_text_log, fuzz_bench_limit,
    fuzz_bench_line, fuzz_perftest, fuzz_iperf, fuzz_allreduce, fuzz_transferbench;
/* Their files are linked only with the library. */
__attribute__((weak)) fuzz_function fuzz_netlink, fuzz_config, fuzz_json_log, fuzz_samples,
    fuzz_recording;

bool fuzz_run(const struct fuzz_target *target, const uint8_t *bytes, size_t size);

#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *what);

/* Whether a terminal can be shown it: as one line, or as several. */
bool is_safe(const char *text);
bool is_safe_lines(const char *text);
/* Finite, and not below zero. */
bool is_amount(double value);

/* A path in a folder that is removed at exit; valid until the next call. */
const char *fuzz_path(const char *name);
/* A file that holds these bytes, open at its start. The caller closes it. */
int fuzz_file(const void *bytes, size_t size);

struct feed;
struct inventory;
struct schedule;
/* Runs a feed, which it takes over, through the model and each format. True if it ended well. */
bool fuzz_watch(struct feed *feed, struct schedule schedule);
bool fuzz_replay(const char *path);
/* Has each rule of `check` judge two hosts with these facts, and prints the report. */
void fuzz_judge(const struct inventory *inventory);

#endif
