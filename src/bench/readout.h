// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Reads the figures out of the tools' output. Each parser returns false, with what is wrong, unless
 * the output is whole and understood. Free the result either way.
 */
#ifndef IBTOP_BENCH_READOUT_H
#define IBTOP_BENCH_READOUT_H

#include "base/error.h"
#include "base/memory.h"

#include <stdint.h>

struct point {
    uint64_t bytes; /* of a message */
    double value;   /* bits a second, or seconds */
};

struct curve {
    VECTOR_OF(struct point);
};

/* Bandwidth, or typical latency. */
bool readout_perftest(const char *output, struct curve *curve, struct error *error);
/* What the receivers got, all streams together. */
bool readout_iperf(const char *output, size_t streams, struct curve *curve, struct error *error);
/* Bus bandwidth: the lower of out-of-place and in-place. Wrong values are an error. */
bool readout_allreduce(const char *output, struct curve *curve, struct error *error);

struct copy_end {
    bool is_gpu;
    uint32_t index;
};

struct copy_path {
    struct copy_end from, to;
    double bits_per_s; /* NAN where it wasn't measured */
};

struct copy_paths {
    VECTOR_OF(struct copy_path);
    size_t gpu_count;
};

/* The one-way table of TransferBench's p2p preset. */
bool readout_transferbench(const char *output, struct copy_paths *paths, struct error *error);

/* For the parsers: one line at a time, in words. */
enum {
    WORDS_MAX = 512
};

struct words {
    char *items[WORDS_MAX];
    size_t count;
    char *copy, *rest;
};

void words_start(struct words *words, const char *text);
/* Returns false at the end. */
bool words_next(struct words *words, const char *separators);
/* The place of the first such word from `start` on, or `count`. */
size_t words_find(const struct words *words, const char *word, size_t start);
/* A plain finite number from 0, also with an exponent. */
bool words_number(const struct words *words, size_t place, double *value);
void words_free(struct words *words);

#endif
