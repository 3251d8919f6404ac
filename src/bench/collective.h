// SPDX-License-Identifier: GPL-2.0-or-later
/* all_reduce_perf by the INI file's commands: on groups of hosts, and on GPU pairs between hosts.
 */
#ifndef IBTOP_BENCH_COLLECTIVE_H
#define IBTOP_BENCH_COLLECTIVE_H

#include "bench/pairs.h"

extern const struct pair_method gpu_pair_method;

bool collective_run_groups(const struct bench_survey *survey, struct error *error);
/* The job's, or else the most that a host has; 0 if unknown. */
size_t collective_count_gpus(const struct bench_survey *survey);
/* Adds a task that runs `command` in a shell. */
void collective_add_shell(struct tasks *tasks, size_t host, const char *command);

#endif
