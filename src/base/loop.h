// SPDX-License-Identifier: GPL-2.0-or-later
/* The main thread's event loop: descriptors, deadlines and signals. */
#ifndef IBTOP_BASE_LOOP_H
#define IBTOP_BASE_LOOP_H

#include "base/error.h"

#include <signal.h>
#include <stdint.h>

struct loop;

/*
 * Calls `ready` when `fd` has one of poll's `events`, or, with `revents` 0, once the monotonic
 * `deadline_ns` has come, which clears it. An fd of -1 and a deadline of 0 mean none. The owner
 * keeps the watch alive while it is in the loop, and may change its fields at any time.
 */
struct watch {
    int fd;
    short events;
    int64_t deadline_ns;
    void (*ready)(void *context, short revents);
    void *context;
};

typedef void signal_handler(void *context, const siginfo_t *signal);

struct loop *loop_new(struct error *error);
void loop_free(struct loop *loop);
void loop_add(struct loop *loop, struct watch *watch);
/* Safe inside a callback, and for a watch that was never added. */
void loop_remove(struct loop *loop, struct watch *watch);
/*
 * Has `handler` called from the loop, in place of any earlier one for that signal. Only si_signo,
 * si_code and si_pid are filled. The signal stays blocked; child_start unblocks it for children.
 */
void loop_on_signal(struct loop *loop, int number, signal_handler *handler, void *context);
/* The same for SIGINT, SIGTERM and SIGHUP; under nohup, SIGHUP stays ignored. */
void loop_on_interrupt(struct loop *loop, signal_handler *handler, void *context);
/* Waits for one round of events and handles it. */
void loop_step(struct loop *loop);

/*
 * While the main thread sleeps in loop_step, another may do a callback's work in its place, which
 * saves waking it. loop_leave returns whether the watches changed, so that it must be woken after
 * all.
 */
bool loop_try_enter(struct loop *loop);
bool loop_leave(struct loop *loop);

#endif
