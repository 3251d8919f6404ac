// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * What one discovery found. It is made in a process of its own, `ibtop --run-survey`: libibnetdisc
 * prints, leaks, and can't be interrupted, and a slow discovery must hold up no sweep.
 */
#ifndef IBTOP_FABRIC_SURVEY_H
#define IBTOP_FABRIC_SURVEY_H

#include "base/child.h"
#include "fabric/smp.h"
#include "source/port.h"

enum {
    DESCRIPTION_SIZE = SMP_DATA_SIZE + 1
};

/* What has a LID: a switch, with port 0, or one port of an adapter or router. */
struct node_key {
    uint64_t guid;
    uint32_t port;
};

struct node_facts {
    struct node_key key;
    uint64_t port_guid;
    uint32_t lid;
    uint32_t port_count;   /* of a switch */
    bool counts_port_zero; /* a switch with an enhanced port 0 */
    bool is_local;
    struct speed_fields speed_fields;
    char description[DESCRIPTION_SIZE];
};

struct survey_link {
    struct node_key nodes[2]; /* the second has no GUID if it didn't answer */
    uint32_t ports[2];
    struct link link;
    uint64_t best_bits_per_s;
};

struct survey {
    VECTOR(struct node_facts) nodes;
    VECTOR(struct survey_link) links;
    int64_t duration_ns;
};

/* False, with the reason, in a build without libibnetdisc. */
bool survey_is_possible(struct error *error);
/* In the child: discovers from "DEVICE:PORT". */
bool survey_discover(const char *port_name, uint32_t smps, struct survey *survey,
                     struct error *error);
/* In the child: discovers, and writes the outcome to stdout. */
void survey_serve(const char *port_name, uint32_t smps);
void survey_free(struct survey *survey);

/* The parent's side. Zeroed, none is running. */
struct surveyor {
    bool is_running;
    struct child child;
    int output_fd;
    off_t scanned;
};

bool surveyor_start(struct surveyor *surveyor, const struct port *port, uint32_t smps,
                    struct error *error);
/* Whether the child has ended. */
bool surveyor_wait(const struct surveyor *surveyor, int wait_ms);
/* The SMPs that it has sent so far; false if the kernel doesn't tell. */
bool surveyor_count_queries(const struct surveyor *surveyor, uint64_t *count);
/* Once it has ended. */
bool surveyor_collect(struct surveyor *surveyor, struct survey *survey, struct error *error);
void surveyor_stop(struct surveyor *surveyor);

#endif
