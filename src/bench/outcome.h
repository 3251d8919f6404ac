// SPDX-License-Identifier: GPL-2.0-or-later
/* What a run of `ibtop bench` found: each measurement, and what they say is at fault. */
#ifndef IBTOP_BENCH_OUTCOME_H
#define IBTOP_BENCH_OUTCOME_H

#include "base/buffer.h"
#include "bench/limit.h"
#include "bench/readout.h"

enum verdict {
    VERDICT_PASS,
    VERDICT_UNJUDGED, /* there is no limit, or the tool doesn't measure it here */
    VERDICT_FAIL,
    VERDICT_ERROR, /* there is no figure */
    VERDICT_COUNT
};

/* Its strings are its own; a number that isn't known is NAN. */
struct measurement {
    unsigned round; /* from 1 */
    char *path;     /* "rail 3", "gpu_to_gpu", "group 2" */
    char *host;     /* where the client or command ran */
    char *from, *to;
    enum figure_unit unit;
    double value, limit;
    enum verdict verdict;
    double sent, received;  /* bits a second, by ibtop's counters at the two ends */
    char *new_errors;       /* "none"; NULL if unknown */
    char *problem, *output; /* with VERDICT_ERROR: why, and the end of what the tool said */
    struct curve curve;
};

enum gravity_of_fault {
    FAULT_NOTE, /* something that wasn't tested or read */
    FAULT_WARNING,
    FAULT_FAILURE
};

struct bench_fault {
    enum gravity_of_fault gravity;
    char *host, *subject, *found, *advice; /* `host` is "" where it isn't one host's */
};

struct bench_outcome {
    const char *test;
    bool shows_curves;
    VECTOR(struct measurement) measurements;
    VECTOR(struct bench_fault) faults;
    bool interrupted;
};

extern const char *const verdict_names[VERDICT_COUNT];
extern const char *const fault_gravity_names[FAULT_FAILURE + 1];

/* With unknown figures. The pointer lasts until the next call. */
struct measurement *bench_outcome_measure(struct bench_outcome *outcome, const char *path,
                                          const char *host, enum figure_unit unit, double limit);
void measurement_judge(struct measurement *measurement, double value);
void measurement_fail(struct measurement *measurement, const struct error *error,
                      const char *output);
/* Adds the last lines of more output, each after `label`. */
void measurement_add_output(struct measurement *measurement, const char *label, const char *output);
/* "12.00 Gb/s, below 280.00 Gb/s", or its problem. */
const char *measurement_describe(const struct measurement *measurement, struct error *out);
void bench_outcome_blame(struct bench_outcome *outcome, enum gravity_of_fault gravity,
                         const char *host, const char *subject, const char *advice,
                         const char *format, ...) PRINTF_LIKE(6);
size_t bench_outcome_count_failures(const struct bench_outcome *outcome);
void bench_outcome_free(struct bench_outcome *outcome);

#endif
