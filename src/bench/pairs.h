// SPDX-License-Identifier: GPL-2.0-or-later
/* Tests the ends of each rail in pairs, all side by side, and retries until the fault has a name.
 */
#ifndef IBTOP_BENCH_PAIRS_H
#define IBTOP_BENCH_PAIRS_H

#include "bench/rail.h"
#include "bench/round.h"

struct pair {
    const struct rail *rail;
    const struct rail_end *client, *server;
};

/* How one pair is tested. */
struct pair_method {
    enum figure_unit unit;
    size_t task_count;
    void (*add_tasks)(const struct crew *crew, const struct pair *pair, struct tasks *tasks);
    /* Judges the measurement, or makes it an error. */
    void (*read)(const struct crew *crew, const struct pair *pair, const struct task *tasks,
                 struct measurement *measurement);
};

/* perftest or iperf3, as the job says. */
struct pair_method pair_method_of_network(const struct bench_job *job);

bool pairs_run(const struct bench_survey *survey, const struct rails *rails,
               const struct pair_method *method, struct error *error);

#endif
