// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/thread.h"

#include "base/text.h"

#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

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

bool thread_explain_failure(struct error *error)
{
    return error_set(error, "can't start a thread; raise 'ulimit -u' or 'ulimit -v'");
}

static bool is_any_abandoned;

void thread_note_abandoned(void)
{
    is_any_abandoned = true;
}

bool thread_is_any_abandoned(void)
{
    return is_any_abandoned;
}

void thread_init_condition(pthread_cond_t *condition)
{
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(condition, &attributes);
    pthread_condattr_destroy(&attributes);
}

pid_t thread_id(void)
{
    return (pid_t)syscall(SYS_gettid);
}

bool thread_is_runnable(pid_t id)
{
    char path[64], status[64] = "";
    const int fd = open(text_format(path, sizeof(path), "/proc/self/task/%d/stat", (int)id),
                        O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    const char *after_name = read(fd, status, sizeof(status) - 1) > 0 ? strrchr(status, ')') : NULL;
    close(fd);
    return after_name && text_starts_with(after_name, ") R");
}

void thread_give_way(void)
{
    if (sched_getscheduler(0) == SCHED_OTHER)
        sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0});
}
