// SPDX-License-Identifier: GPL-2.0-or-later
/* Who a thread is, from /proc: its process, user, command, and job or container. */
#ifndef IBTOP_SOURCE_PROCESS_H
#define IBTOP_SOURCE_PROCESS_H

#include "base/map.h"
#include "model/sample.h"
#include "source/sysfs.h"

/*
 * Fills all but the port and the QPs; what can't be read is "?". `users` keeps the names that have
 * been looked up: release it with map_free(users, free).
 */
void process_describe(const struct sysroot *root, uint32_t thread, struct map *users,
                      struct process *process);
/* From the text of /proc/PID/cgroup: "job 4711", "container 3f2a9c01b7de", or "". */
void process_parse_cgroup(const char *text, char *job, size_t size);

#endif
