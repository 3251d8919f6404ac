// SPDX-License-Identifier: GPL-2.0-or-later
/* A feed brings samples to the main thread: from the sampler, a recording, or other hosts. */
#ifndef IBTOP_SAMPLE_FEED_H
#define IBTOP_SAMPLE_FEED_H

#include "base/loop.h"
#include "model/sample.h"

struct schedule {
    int64_t interval_ns;
    bool interval_given; /* by the user; a replay regroups only then */
    int64_t duration_ns; /* 0 for ever */
    uint64_t count;      /* 0 for no limit */
    int64_t burst_ns;
    metric_groups groups;      /* to read at each tick */
    metric_groups slow_groups; /* to read at most once in slow_interval_ns */
    int64_t slow_interval_ns;  /* 0 for a second */
    bool listener_is_brief;    /* so a sampling thread may call it, in the loop's place */
};

/* Called from the loop. */
struct feed_listener {
    /* Returns false once no more samples are wanted. */
    bool (*sample)(struct feed_listener *listener, const struct sample *sample);
    /* A line about a long job; "" when it is over. */
    void (*progress)(struct feed_listener *listener, const char *text);
    /* No more samples will come. `error` is NULL if all went well. */
    void (*end)(struct feed_listener *listener, const struct error *error);
};

struct feed;

/* How a screen steers a replay. A steered replay plays at a pace to watch, and waits at its end. */
struct playback_ops {
    /* Called before `start` by a screen. */
    void (*steer)(struct feed *feed);
    void (*pause)(struct feed *feed, bool paused);
    /* Shows the next sample, or with -1 the one before, and pauses. */
    void (*step)(struct feed *feed, int direction);
    /* Goes on from that time, or from the nearest that there is. */
    void (*jump)(struct feed *feed, int64_t wall_ns);
    /* The recording's seconds for each real second. */
    void (*set_speed)(struct feed *feed, double speed);
    void (*get_bounds)(const struct feed *feed, int64_t *first_wall_ns, int64_t *last_wall_ns);
};

struct feed_ops {
    bool (*start)(struct feed *feed, struct loop *loop, const struct schedule *schedule,
                  struct feed_listener *listener, struct error *error);
    /* Optional: the interval or the groups have changed. */
    void (*adjust)(struct feed *feed, const struct schedule *schedule);
    /* Optional: take a last sample now, then end. */
    void (*wind_up)(struct feed *feed);
    /* Also for one that was never started. */
    void (*close)(struct feed *feed);
};

struct feed {
    const struct feed_ops *ops;
    const struct playback_ops *playback; /* only a replay has them */
    bool is_replay;                      /* it can wait for a slow reader, and a live feed can't */
    bool is_reentrant;                   /* its ops may be called while it delivers a sample */
    bool is_local;                       /* this host's own ports, read now */
};

#endif
