// SPDX-License-Identifier: GPL-2.0-or-later
/* Where a tool runs on its host: its NUMA node and its TCP port. */
#ifndef IBTOP_BENCH_PLACEMENT_H
#define IBTOP_BENCH_PLACEMENT_H

#include "base/child.h"
#include "source/sysfs.h"

/* Like child_start, on the CPUs of a NUMA node if that is from 0 and this process may use them. */
bool placement_start(const struct sysroot *root, int numa_node, struct child *child,
                     const struct child_setup *setup, struct error *error);
/* The first from `first` on that nothing uses; 0 if there is none. */
uint16_t placement_find_port(uint32_t first);
/* Without connecting: a server would take a trial connection for its client. */
bool placement_is_listening(uint16_t port);

#endif
