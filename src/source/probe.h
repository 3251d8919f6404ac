// SPDX-License-Identifier: GPL-2.0-or-later
/* A probe reads one thing at each tick: a port, the GPUs, a fabric. It runs on a sampling thread.
 */
#ifndef IBTOP_SOURCE_PROBE_H
#define IBTOP_SOURCE_PROBE_H

#include "model/sample.h"

struct probe;

/* What a probe may ask of the sampler, from `read`. */
struct probe_host {
    /* The sampler takes the probe over, and reads it from this tick on. */
    void (*add)(struct probe_host *host, struct probe *probe);
    /* A line about a long job; "" when it is over. */
    void (*progress)(struct probe_host *host, const char *text);
    /* Ends the run with an error. */
    void (*fail)(struct probe_host *host, const struct error *error);
    bool (*is_stopping)(struct probe_host *host);
};

struct tick {
    int64_t due_ns; /* on the schedule's grid: use it to pace slower work */
    int64_t interval_ns;
    int64_t burst_ns;     /* 0 without --burst */
    metric_groups groups; /* read these, and no others */
    bool is_baseline;
    bool is_burst; /* between two samples: add nothing to the sample */
    struct probe_host *host;
};

struct probe_ops {
    /* Optional. Sends requests ahead, so that several are in flight; false if none. Must not block.
     */
    bool (*ask)(struct probe *probe, const struct tick *tick);
    /* With `ask`. Takes the replies, before any other probe's slower work can make them late. */
    void (*collect)(struct probe *probe, const struct tick *tick);
    /* Also works without the two above. May block: a probe that proves slow gets a thread of its
     * own. */
    void (*read)(struct probe *probe, const struct tick *tick, struct sample *sample);
    void (*close)(struct probe *probe);
};

/* A probe that is stuck may outlive the run, so it must own all that it points to. */
struct probe {
    const struct probe_ops *ops;
    const char *name;     /* for the warning that it is slow; NULL for no warning */
    metric_groups groups; /* it is read at ticks that want any of these */
    bool takes_bursts;
    bool is_vital;   /* the baseline waits for it, and for the probes that it adds */
    bool is_patient; /* each sample waits for it, however long it takes */
};

#endif
