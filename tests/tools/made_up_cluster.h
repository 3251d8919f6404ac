// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A cluster of any size, for testing and timing the screens without a bed. Each host has 8 rails;
 * each leaf has 32 hosts of one rail, and as many links up to the spines. Rail 3 of host 5 carries
 * a tenth of its rate, rail 1 of host 7 counts errors, and rail 6 of host 2 waits.
 */
#ifndef IBTOP_TESTS_TOOLS_MADE_UP_CLUSTER_H
#define IBTOP_TESTS_TOOLS_MADE_UP_CLUSTER_H

#include "model/sample.h"

struct made_up_cluster {
    VECTOR_OF(struct subject *);
};

/* As --fabric gives it, with 16 links for each host; or as --hosts does, with 8 ports. */
void made_up_cluster_init(struct made_up_cluster *cluster, unsigned hosts, bool is_fabric);
void made_up_cluster_read(const struct made_up_cluster *cluster, int64_t time_ns, bool with_health,
                          struct sample *sample);
void made_up_cluster_free(struct made_up_cluster *cluster);

#endif
