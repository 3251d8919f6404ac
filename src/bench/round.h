// SPDX-License-Identifier: GPL-2.0-or-later
/* One round: servers start, then, once they listen, their clients and any other commands. */
#ifndef IBTOP_BENCH_ROUND_H
#define IBTOP_BENCH_ROUND_H

#include "bench/crew.h"
#include "source/port.h"

struct task {
    size_t host;
    struct strings argv; /* PORT_PLACEHOLDER stands for the server's TCP port */
    const char *metered; /* a port or interface, or NULL */
    int numa;            /* or -1 */
    bool is_server;      /* then the next task is its client */
    /* Results: */
    uint16_t port; /* 0 if the server never listened */
    bool is_done;
    int status;    /* or STATUS_TIMED_OUT; -1 if it never ended */
    char *problem; /* why its host didn't report the end, or NULL */
    struct buffer output;
    double rx, tx;    /* bits a second by ibtop's counters; NAN if unknown */
    char errors[200]; /* "" if unknown */
};

struct tasks {
    VECTOR_OF(struct task);
};

/* The pointer lasts until the next call. */
struct task *tasks_add(struct tasks *tasks, size_t host);
/* An interrupt is an error. */
bool round_run(struct crew *crew, struct tasks *tasks, const char *title, struct error *error);
/* False, with the reason, unless it ran to its end and exited with 0. */
bool task_check(const struct task *task, const struct crew *crew, const char *program,
                const char *remedy, struct error *error);
void tasks_free(struct tasks *tasks);

#endif
