// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A condition variable for a thread that sleeps between samples. glibc's own makes a second system
 * call after each wait, and a semaphore has no monotonic wait before glibc 2.30.
 */
#ifndef IBTOP_BASE_BELL_H
#define IBTOP_BASE_BELL_H

#include <pthread.h>
#include <stdint.h>

/* A zeroed bell is ready. All calls are made with one lock held. */
struct bell {
    uint32_t rings, sleepers;
};

/* Sleeps, unlocked, until it rings or until a monotonic time (0 for none). May return sooner. */
void bell_wait(struct bell *bell, pthread_mutex_t *lock, int64_t until_ns);
void bell_ring(struct bell *bell);

#endif
