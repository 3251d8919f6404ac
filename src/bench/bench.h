// SPDX-License-Identifier: GPL-2.0-or-later
/* A whole run of `ibtop bench`, and how it is shown. */
#ifndef IBTOP_BENCH_BENCH_H
#define IBTOP_BENCH_BENCH_H

#include "bench/job.h"
#include "bench/outcome.h"

/*
 * The job is a completed one. `outcome` starts zeroed; free it whatever the result. After an
 * interrupt it holds the rounds that had ended.
 */
bool bench_run(const struct bench_job *job, struct bench_outcome *outcome, struct error *error);

typedef void bench_view(const struct bench_outcome *outcome, bool has_colour, struct buffer *out);

bench_view bench_view_text;
/* NULL in a build without jansson. */
extern bench_view *const bench_view_json;

#endif
