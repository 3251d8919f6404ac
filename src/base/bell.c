// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/bell.h"

#include "base/clock.h"

#include <limits.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

void bell_wait(struct bell *bell, pthread_mutex_t *lock, int64_t until_ns)
{
    /* The call takes two longs, also where time_t is wider. */
    const long until[] = {(long)(until_ns / NS_PER_S), (long)(until_ns % NS_PER_S)};
    const uint32_t heard = bell->rings;
    bell->sleepers++;
    pthread_mutex_unlock(lock);
    syscall(SYS_futex, &bell->rings, FUTEX_WAIT_BITSET_PRIVATE, heard, until_ns ? until : NULL,
            NULL, FUTEX_BITSET_MATCH_ANY);
    pthread_mutex_lock(lock);
    bell->sleepers--;
}

void bell_ring(struct bell *bell)
{
    if (!bell->sleepers)
        return;
    bell->rings++;
    syscall(SYS_futex, &bell->rings, FUTEX_WAKE_PRIVATE, INT_MAX);
}
