// SPDX-License-Identifier: GPL-2.0-or-later
/* Sorts the hosts' ports, or GPUs, into rails: the sets within which pairs are made. No I/O. */
#ifndef IBTOP_BENCH_RAIL_H
#define IBTOP_BENCH_RAIL_H

#include "bench/survey.h"

struct rail_end {
    size_t host;
    const struct bench_port *port; /* NULL for a GPU */
};

struct rail {
    char name[32]; /* "rail 3", "GPU 3"; on one host, the link layer */
    size_t index;
    VECTOR(struct rail_end) ends;
    double usual_rate; /* bits a second; NAN if unknown */
    double limit;      /* 0 for none */
};

struct rails {
    VECTOR_OF(struct rail);
};

/* A port that is missing or down where most hosts have one is a fault in the survey's outcome. */
bool rails_of_ports(const struct bench_survey *survey, struct rails *rails, struct error *error);
void rails_of_gpus(const struct bench_survey *survey, size_t gpu_count, struct rails *rails);
void rails_free(struct rails *rails);

#endif
