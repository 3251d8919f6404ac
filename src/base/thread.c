// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/thread.h"

#include <signal.h>

bool thread_start(pthread_t *thread, void *(*run)(void *), void *argument)
{
    enum {
        STACK_BYTES = 1 << 20
    };
    pthread_attr_t attributes;
    sigset_t blocked, before;
    sigfillset(&blocked);
    /* A fault must still reach the handler that restores the terminal. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGFPE);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    const int failure = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return !failure;
}

bool thread_start_detached(void *(*run)(void *), void *argument)
{
    pthread_t thread;
    return thread_start(&thread, run, argument) && pthread_detach(thread) == 0;
}
