// SPDX-License-Identifier: GPL-2.0-or-later
/* A host's side of `ibtop bench`: it carries out its orders, in protocol.h's lines. */
#ifndef IBTOP_BENCH_WORKER_H
#define IBTOP_BENCH_WORKER_H

#include "base/loop.h"
#include "bench/protocol.h"
#include "source/sysfs.h"

#define WORKER_OPERAND "worker"

struct worker {
    const struct sysroot *root;
    struct loop *loop;
    bool is_stopping;
};

/* Takes its orders from the launch's payload, or else from stdin. */
bool worker_run(const struct sysroot *root, struct error *error);

/* For worker_run; `order` starts after the host's name and the verb. */
bool worker_survey(struct worker *worker, const char *const *order, struct error *error);
bool worker_run_tasks(struct worker *worker, const struct line_fields *orders, size_t count,
                      struct error *error);
/* Returns the place after the last line, or -1 if it can't be read. Sends the errors from `mark`
 * on. */
double worker_read_kernel_log(const struct worker *worker, double mark);

#endif
