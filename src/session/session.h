// SPDX-License-Identifier: GPL-2.0-or-later
/* One run of the monitor: a feed's samples go through the model to each output. */
#ifndef IBTOP_SESSION_SESSION_H
#define IBTOP_SESSION_SESSION_H

#include "model/monitor.h"
#include "sample/feed.h"

struct session;
struct output;

/* Each is optional but `close`. One that returns false ends the run with its error. */
struct output_ops {
    /* Before the feed starts. */
    bool (*start)(struct output *output, struct session *session, struct error *error);
    /* Each raw sample, partial ones too, after the model has taken it. */
    bool (*sample)(struct output *output, struct session *session, const struct sample *sample,
                   struct error *error);
    /* Each finished period; monitor.baseline marks one that has no rates yet. */
    bool (*period)(struct output *output, struct session *session, struct error *error);
    /* A line about a long job; "" when it is over. */
    void (*progress)(struct output *output, const char *text);
    /* While a large live sample keeps the loop waiting: a chance to answer a key. */
    void (*attend)(struct output *output);
    /* At the end of a run that had started, even one that failed; in the order of their adding. */
    bool (*finish)(struct output *output, struct session *session, struct error *error);
    void (*close)(struct output *output);
};

struct output {
    const struct output_ops *ops;
    metric_groups groups;      /* what it needs at each sample */
    metric_groups slow_groups; /* what it needs at most once a second */
    bool is_brief; /* it never waits, and may run on any thread, as long as the loop sleeps */
};

struct session {
    struct loop *loop;
    struct monitor monitor;
    struct schedule schedule;
    struct feed *feed;
    VECTOR(struct output *) outputs;
    uint64_t periods; /* finished, baselines aside */
    bool measured;    /* some value was known in one of them */
    bool interrupted; /* by a signal, a key, or a reader that left */
    int status;       /* the exit status of a run without an error */

    bool stopping, failed;
    struct error error;
    struct feed_listener listener;
};

bool session_init(struct session *session, struct error *error);
/* Both take over what they are given. */
bool session_set_feed(struct session *session, struct feed *feed, struct error *error);
void session_add_output(struct session *session, struct output *output);
/* Runs until the feed ends or something stops it. SIGINT, SIGTERM and SIGHUP do, unless taken over.
 */
bool session_run(struct session *session, struct error *error);
void session_free(struct session *session);

/* For outputs, while it runs: */
/* Passes on a changed schedule.interval_ns, or an output's changed groups. */
void session_adjust(struct session *session);
void session_interrupt(struct session *session);
void session_fail(struct session *session, const struct error *error);
/* Ends after one more sample, taken now. */
void session_wind_up(struct session *session);

#endif
