// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A thread that waits for firmware can't be killed, and keeps its whole process from ending. So a
 * device that has stalled is read from a child process, which can be left behind.
 */
#ifndef IBTOP_SOURCE_STALL_H
#define IBTOP_SOURCE_STALL_H

#include <stdbool.h>
#include <sys/types.h>

/* pread from offset 0. After one that stalled, this thread's go through a child for a while. */
ssize_t stall_pread(int fd, char *out, size_t size);

#endif
