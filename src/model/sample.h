// SPDX-License-Identifier: GPL-2.0-or-later
/* What the sources found at one tick: raw counters and levels, and no rates. */
#ifndef IBTOP_MODEL_SAMPLE_H
#define IBTOP_MODEL_SAMPLE_H

#include "base/memory.h"
#include "model/link.h"
#include "model/metric.h"
#include "model/rate.h"
#include "model/subject.h"

/* One metric's raw value. */
struct datum {
    union {
        uint64_t raw; /* a counter */
        double level; /* a gauge, or a counter's rate where `is_rate` */
    };
    uint8_t metric; /* enum metric_id */
    uint8_t status; /* enum value_status */
    struct counter_shape shape;
    bool is_rate; /* from a log, which kept no counter; it covers the reading's whole time */
    bool is_far;  /* counted at a fabric link's other end; it follows the near end's, and adds to it
                   */
};

/* For levels from a file or another host: no metric is negative, and sums must stay finite. */
static inline bool level_is_possible(double level)
{
    return level >= 0 && level < 1e30;
}

/* One look at one subject. A sample may hold several for a subject, oldest first. */
struct reading {
    const struct subject *subject;
    struct link link;
    int64_t before_ns, after_ns; /* the counters were read between these monotonic times */
    uint32_t epoch;              /* changes when counters can't be compared with earlier ones */
    uint32_t first, count;       /* its part of the sample's data */
    char *problem;               /* why values are unknown, with the remedy; or NULL */
};

/* A process that holds QPs on a port. With neither pid nor user: holders that can't be told. */
struct process {
    char port[144]; /* the row's name */
    uint32_t pid;   /* 0 for the kernel */
    uint32_t qps;
    char user[33], command[64];
    char job[64]; /* "job 4711", "container 3f2a9c01b7de", or "" */
};

struct processes {
    VECTOR_OF(struct process);
};

/* A counter of GROUP_DRIVER. */
struct driver_datum {
    uint32_t reading; /* its index in the sample */
    char name[60];
    uint64_t raw;
};

/* A zeroed sample is empty. */
struct sample {
    int64_t wall_ns;
    bool baseline; /* the first of a run, or after a gap: nothing before it is compared with it */
    bool partial;  /* its period goes on in the next sample, as when a replay regroups */
    bool rewound;  /* a replay has jumped: totals and histories start again */
    VECTOR(struct reading) readings;
    VECTOR(struct datum) data;
    VECTOR(struct driver_datum) driver_data;
    bool has_processes; /* `processes` is the whole list, even if empty */
    struct processes processes;
    struct strings notes; /* warnings for the user */
};

/* Starts a reading. The pointer lasts until the next one; the sample_put calls add to the latest.
 */
struct reading *sample_add_reading(struct sample *sample, const struct subject *subject);
/* Starts a reading like that one, without its data. */
void sample_add_copy_of(struct sample *sample, const struct reading *reading);
/* Adds a reading that makes the model forget its counts of those metrics, and when it had them. */
void sample_add_fresh_start(struct sample *sample, const struct reading *reading,
                            const struct datum *data);
void sample_put_datum(struct sample *sample, struct datum datum);
void sample_put_data(struct sample *sample, const struct datum *data, uint32_t count);
void sample_put_counter(struct sample *sample, enum metric_id metric, uint64_t raw,
                        struct counter_shape shape);
void sample_put_gauge(struct sample *sample, enum metric_id metric, double level);
void sample_put_unknown(struct sample *sample, enum metric_id metric, enum value_status status);
void sample_put_driver_counter(struct sample *sample, const char *name, uint64_t raw);
/* A reading keeps the first problem that it is given. */
void sample_put_problem(struct sample *sample, const char *problem);
void sample_add_note(struct sample *sample, const char *format, ...) PRINTF_LIKE(2);

/* Appends what `from` holds to `to`, and empties `from`. */
void sample_move(struct sample *to, struct sample *from);
/* Empties it, and keeps its memory. */
void sample_clear(struct sample *sample);
void sample_free(struct sample *sample);

#endif
