// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The thing that a row is about, and the facts about it that seldom change. Once it is in a sample
 * a subject is shared between threads and never changed: a source that learns a new fact makes a
 * copy under the same name.
 */
#ifndef IBTOP_MODEL_SUBJECT_H
#define IBTOP_MODEL_SUBJECT_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum subject_kind {
    SUBJECT_PORT,
    SUBJECT_LINK,
    SUBJECT_GPU,
    SUBJECT_KIND_COUNT
};

enum fact {
    FACT_HOST, /* only where it isn't the host that ibtop runs on */
    FACT_DEVICE,
    FACT_PORT,
    FACT_DRIVER,
    FACT_MODEL,
    FACT_BOARD,
    FACT_FIRMWARE,
    FACT_GUID,
    FACT_NETDEV,
    FACT_ADDRESSES, /* separated by commas */
    FACT_PCI,       /* 0000:3b:00.0 */
    FACT_PCIE,      /* Gen5 x16 */
    FACT_NUMA,
    FACT_SOURCE, /* mad, sysfs, ... */
    FACT_NEAREST_PORT,
    FACT_NODE, /* a fabric link's near end, its kind (adapter or switch), and its far end */
    FACT_NODE_KIND,
    FACT_PEER_NODE,
    FACT_PEER_PORT,
    FACT_PEER_KIND,
    FACT_PEER_LID,
    FACT_BEST_RATE,  /* the Gb/s that both ends of a fabric link support */
    FACT_CLOCK_SKEW, /* "+12s" or "-3m"; only for a host whose clock is off */
    FACT_COUNT
};

struct subject {
    char *name; /* one word, and unique: mlx5_0:1, gpu17/mlx5_0:1, leaf01:33, gpu0 */
    enum subject_kind kind;
    bool named; /* the user asked for it outright */
    char *facts[FACT_COUNT];
    atomic_uint references;
    uint32_t stored;
    char store[144]; /* its texts, while they fit: a fabric makes thousands of subjects at once */
};

/* These names stand in recordings and JSON. */
extern const char *const subject_kind_names[SUBJECT_KIND_COUNT];
extern const char *const fact_names[FACT_COUNT];

/* Names and facts are made safe for a terminal on their way in. */
struct subject *subject_new(enum subject_kind kind, const char *name);
struct subject *subject_copy(const struct subject *subject);
/* NULL or "" makes the fact unknown. */
void subject_set(struct subject *subject, enum fact fact, const char *value);
/* "" if unknown. */
const char *subject_fact(const struct subject *subject, enum fact fact);
bool subject_equals(const struct subject *left, const struct subject *right);
const struct subject *subject_hold(const struct subject *subject);
void subject_release(const struct subject *subject);

#endif
