// SPDX-License-Identifier: GPL-2.0-or-later
/* The hosts that take part, and starting a worker on some of them: a shift. */
#ifndef IBTOP_BENCH_CREW_H
#define IBTOP_BENCH_CREW_H

#include "base/buffer.h"
#include "base/loop.h"
#include "bench/job.h"
#include "bench/protocol.h"

struct crew {
    const struct bench_job *job;
    struct loop *loop;
    struct strings names;
    size_t rounds_logged;
    bool interrupted;
};

struct shift_listener {
    void (*line)(void *context, size_t host, const struct line_fields *fields);
    /* `problem` is "" if the worker ended well. */
    void (*ended)(void *context, size_t host, const char *problem);
    void *context;
};

struct shift;

bool crew_open(struct crew *crew, const struct bench_job *job, struct error *error);
void crew_close(struct crew *crew);
/* An empty buffer for each host. */
struct buffer *crew_new_orders(const struct crew *crew);
/* Starts an order for a host, and returns the buffer in which to go on. */
struct buffer *crew_add_order(const struct crew *crew, struct buffer *orders, size_t host,
                              const char *verb);
/* Starts a worker on each host that has orders, and frees them. */
struct shift *shift_start(struct crew *crew, struct buffer *orders, int64_t timeout_ns,
                          const struct shift_listener *listener, struct error *error);
bool shift_is_over(const struct shift *shift);
/* Ends what still runs. Takes NULL too. */
void shift_close(struct shift *shift);
/* Starts a shift and waits for its end. An interrupt is an error. */
bool shift_run(struct crew *crew, struct buffer *orders, int64_t timeout_ns,
               const struct shift_listener *listener, struct error *error);

#endif
