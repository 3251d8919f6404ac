// SPDX-License-Identifier: GPL-2.0-or-later
/* What each host says of itself before the load, and what its kernel logged by the end. */
#ifndef IBTOP_BENCH_SURVEY_H
#define IBTOP_BENCH_SURVEY_H

#include "bench/crew.h"
#include "bench/outcome.h"
#include "source/address.h"
#include "source/port.h"

enum {
    SURVEY_PORT_MAX = 1024,
    SURVEY_GPU_MAX = 256
};

struct bench_port {
    char name[PORT_NAME_SIZE]; /* mlx5_0:1; for tcp, an interface */
    char address[ADDRESS_TEXT_SIZE], device_to_bind[IF_NAMESIZE];
    enum link_state state;
    enum link_layer layer;
    double rate, load; /* bits a second; NAN if unknown */
    int gid, numa;     /* -1 for none */
    unsigned members;  /* of its bond; otherwise 1 */
    bool is_named;
};

struct bench_host {
    VECTOR(struct bench_port) ports;
    VECTOR(int) gpu_numa_nodes;
    double kernel_mark; /* NAN if its log can't be read */
    bool is_surveyed, has_tool;
};

struct bench_survey {
    struct crew *crew;
    struct bench_outcome *outcome;
    struct bench_host *hosts; /* as the crew's */
};

/* A host that can't take part is a fault in the outcome. Busy ports are an error, unless forced. */
bool bench_survey_run(struct bench_survey *survey, struct error *error);
bool bench_survey_takes_part(const struct bench_survey *survey, size_t host);
/* Adds a warning for each error in a kernel's log since bench_survey_run. */
bool bench_survey_read_kernel_logs(struct bench_survey *survey, struct error *error);
void bench_survey_free(struct bench_survey *survey);

#endif
