// SPDX-License-Identifier: GPL-2.0-or-later
/* The runs that some recordings hold, and the connections to their files. */
#ifndef IBTOP_RECORD_CATALOG_H
#define IBTOP_RECORD_CATALOG_H

#include "record/schema.h"

enum {
    CATALOG_RUNS_MAX = 1 << 20
};

struct run {
    size_t file;
    int64_t id, first_ns, last_ns, samples;
    struct run_facts facts;
};

struct catalog_file {
    char *path;
    struct database *database;
    size_t users;
};

/* A zeroed one is empty. */
struct catalog {
    VECTOR(struct catalog_file) files;
    VECTOR(struct run) runs; /* by their first sample, after catalog_sort */
    bool has_many_hosts;
};

/* With its spill files. Runs that could be read stay, even on failure. */
bool catalog_add(struct catalog *catalog, const char *path, struct error *error);
void catalog_sort(struct catalog *catalog);
struct database *catalog_borrow(struct catalog *catalog, const struct run *run,
                                struct error *error);
void catalog_return(struct catalog *catalog, const struct run *run);
void catalog_free(struct catalog *catalog);

/* Whether a stored time is small enough that sums and differences of two can't overflow. */
static inline bool time_is_sane(int64_t time_ns)
{
    return time_ns > -(INT64_C(1) << 58) && time_ns < INT64_C(4102444800000000000); /* 2100 */
}

#endif
