// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/loop.h"

#include "base/clock.h"
#include "base/memory.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

struct loop {
    VECTOR(struct watch *) watches; /* NULL where one was removed */
    VECTOR(struct pollfd) polled;
    struct watch signal_watch;
    pthread_mutex_t awake; /* held except during the wait */
    int64_t waits_until_ns;
    sigset_t signals;
    struct {
        signal_handler *handler;
        void *context;
    } on_signal[NSIG];
};

static void dispatch_signal(void *context, short revents)
{
    (void)revents;
    const struct loop *loop = context;
    struct signalfd_siginfo received;
    if (read(loop->signal_watch.fd, &received, sizeof(received)) != (ssize_t)sizeof(received))
        return;
    siginfo_t info = {.si_signo = (int)received.ssi_signo, .si_code = received.ssi_code};
    info.si_pid = (pid_t)received.ssi_pid;
    loop->on_signal[info.si_signo].handler(loop->on_signal[info.si_signo].context, &info);
}

struct loop *loop_new(struct error *error)
{
    struct loop *loop = memory_new(1, sizeof(*loop));
    sigemptyset(&loop->signals);
    const int fd = signalfd(-1, &loop->signals, SFD_CLOEXEC | SFD_NONBLOCK);
    if (fd < 0) {
        error_set(error, "can't watch for signals: %s; raise 'ulimit -n'", strerror(errno));
        free(loop);
        return NULL;
    }
    loop->signal_watch =
        (struct watch){.fd = fd, .events = POLLIN, .ready = dispatch_signal, .context = loop};
    loop_add(loop, &loop->signal_watch);
    pthread_mutex_init(&loop->awake, NULL);
    pthread_mutex_lock(&loop->awake);
    return loop;
}

void loop_free(struct loop *loop)
{
    if (!loop)
        return;
    pthread_mutex_unlock(&loop->awake);
    close(loop->signal_watch.fd);
    VECTOR_FREE(&loop->watches);
    VECTOR_FREE(&loop->polled);
    free(loop);
}

void loop_add(struct loop *loop, struct watch *watch)
{
    VECTOR_PUSH(&loop->watches, watch);
}

void loop_remove(struct loop *loop, struct watch *watch)
{
    VECTOR_EACH (entry, &loop->watches)
        if (*entry == watch)
            *entry = NULL;
}

void loop_on_signal(struct loop *loop, int number, signal_handler *handler, void *context)
{
    loop->on_signal[number].handler = handler;
    loop->on_signal[number].context = context;
    sigaddset(&loop->signals, number);
    pthread_sigmask(SIG_BLOCK, &loop->signals, NULL);
    signalfd(loop->signal_watch.fd, &loop->signals, 0);
}

void loop_on_interrupt(struct loop *loop, signal_handler *handler, void *context)
{
    struct sigaction hangup;
    loop_on_signal(loop, SIGINT, handler, context);
    loop_on_signal(loop, SIGTERM, handler, context);
    if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN)
        loop_on_signal(loop, SIGHUP, handler, context);
}

/* Drops removed watches, lists the rest for poll, and returns the earliest deadline. */
static int64_t gather(struct loop *loop)
{
    int64_t earliest_ns = 0;
    loop->polled.count = 0;
    for (size_t i = 0; i < loop->watches.count; i++) {
        struct watch *watch = loop->watches.items[i];
        if (!watch)
            continue;
        loop->watches.items[loop->polled.count] = watch;
        VECTOR_PUSH(&loop->polled, (struct pollfd){.fd = watch->fd, .events = watch->events});
        if (watch->deadline_ns && (!earliest_ns || watch->deadline_ns < earliest_ns))
            earliest_ns = watch->deadline_ns;
    }
    loop->watches.count = loop->polled.count;
    return earliest_ns;
}

void loop_step(struct loop *loop)
{
    const int64_t deadline_ns = gather(loop);
    const int64_t left_ns = deadline_ns ? deadline_ns - clock_now_ns() : 0;
    const struct timespec timeout = clock_timespec(left_ns > 0 ? left_ns : 0);
    loop->waits_until_ns = deadline_ns;
    pthread_mutex_unlock(&loop->awake);
    const int ready =
        ppoll(loop->polled.items, loop->polled.count, deadline_ns ? &timeout : NULL, NULL);
    pthread_mutex_lock(&loop->awake);
    if (ready < 0)
        return;
    const int64_t now_ns = deadline_ns ? clock_now_ns() : 0;
    for (size_t i = 0; i < loop->polled.count; i++) {
        struct watch *watch = loop->watches.items[i];
        if (watch && loop->polled.items[i].revents && watch->fd == loop->polled.items[i].fd)
            watch->ready(watch->context, loop->polled.items[i].revents);
        watch = loop->watches.items[i];
        if (watch && watch->deadline_ns && watch->deadline_ns <= now_ns) {
            watch->deadline_ns = 0;
            watch->ready(watch->context, 0);
        }
    }
}

bool loop_try_enter(struct loop *loop)
{
    return pthread_mutex_trylock(&loop->awake) == 0;
}

bool loop_leave(struct loop *loop)
{
    bool changed = loop->watches.count != loop->polled.count;
    for (size_t i = 0; i < loop->polled.count && !changed; i++) {
        const struct watch *watch = loop->watches.items[i];
        changed = !watch || watch->fd != loop->polled.items[i].fd ||
                  watch->events != loop->polled.items[i].events ||
                  (watch->deadline_ns &&
                   (!loop->waits_until_ns || watch->deadline_ns < loop->waits_until_ns));
    }
    pthread_mutex_unlock(&loop->awake);
    return changed;
}
