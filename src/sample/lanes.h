// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The sampler's threads. One shared lane keeps time and reads every probe in turn. A probe that
 * proves slow gets a lane of its own, and goes back when it has been quick for a while. The main
 * thread watches for a shared lane that is stuck, leaves it to that probe, and starts another.
 * For sample/ alone. All of it is under the lock.
 */
#ifndef IBTOP_SAMPLE_LANES_H
#define IBTOP_SAMPLE_LANES_H

#include "base/bell.h"
#include "sample/pacer.h"
#include "source/probe.h"

#include <pthread.h>

/* A probe, and how it has behaved. */
struct slot {
    struct probe *probe;
    struct lanes *lanes;
    bool alone;       /* has a lane of its own */
    bool returning;   /* that lane has ended: the shared one takes it from its next round on */
    bool wanted;      /* that lane should read it */
    bool has_asked;   /* its replies are to be collected in this round */
    bool awaited;     /* the open sample waits for it */
    bool delivered;   /* it has been read since the last sample went out */
    bool told;        /* the user knows that it is slow */
    int64_t since_ns; /* when the read under way began, or 0 */
    int64_t collect_ns, took_ns;
    unsigned streak; /* of reads that suggest the other kind of lane */
    struct tick tick, next_tick;
};

struct lanes {
    pthread_mutex_t lock;
    struct bell wake_shared;
    pthread_cond_t wake_alone, thread_ended;
    int event_fd; /* tells the loop of samples, progress and the end */
    bool must_notify;
    struct loop *loop;
    void (*deliver)(struct lanes *lanes); /* unlocked, after loop_try_enter; it leaves the loop */
    struct probe_host host;
    VECTOR(struct slot *) slots;
    unsigned threads;

    struct schedule schedule;
    struct pacer pacer;
    bool has_baseline, winding_up, stopping, ended, failed;
    int64_t last_due_ns, slow_due_ns, burst_due_ns;

    struct tick tick; /* the shared lane's round */
    bool in_round;
    size_t asked, collected, cursor; /* the next slot for each of a probe's three steps */
    struct slot *current;
    pid_t shared_thread;
    unsigned evictions; /* in this round */

    bool sample_open;
    int64_t opened_ns;
    struct sample *pending;
    VECTOR(struct sample *) finished, spare;
    size_t finished_data;
    char progress[160];
    bool has_progress;
    struct error error;
};

void lanes_init(struct lanes *lanes);
void lanes_add(struct lanes *lanes, struct probe *probe);
bool lanes_start(struct lanes *lanes);
/* The main thread's watch. Returns when to call it again. */
int64_t lanes_watch(struct lanes *lanes, int64_t now_ns);

/* From round.c: what a round is for, and when its sample goes out. */
/* When the next round is due, or 0 if that depends on another thread. */
int64_t round_due_ns(const struct lanes *lanes);
void round_open(struct lanes *lanes, int64_t now_ns);
bool round_wants(const struct tick *tick, const struct probe *probe);
int64_t round_grace_ns(const struct lanes *lanes);
/* Sends the open sample out if nothing more is awaited, or if its time is up. */
void round_publish_if_ready(struct lanes *lanes, int64_t now_ns);
void round_notify(const struct lanes *lanes);

#endif
