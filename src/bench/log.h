// SPDX-License-Identifier: GPL-2.0-or-later
/* What `bench` keeps in --log-dir: the report, and what the tools printed. */
#ifndef IBTOP_BENCH_LOG_H
#define IBTOP_BENCH_LOG_H

#include "bench/outcome.h"
#include "bench/round.h"

void bench_log_add_round(struct crew *crew, const struct tasks *tasks, const char *title);
void bench_log_add_report(struct log_folder *log, const struct bench_outcome *outcome);

#endif
