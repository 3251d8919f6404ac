// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/sweep.h"

#include "base/clock.h"
#include "base/loop.h"
#include "base/thread.h"
#include "ping/prober.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define PROGRESS_GAP_NS (200 * NS_PER_MS)

enum {
    THREADS_MAX = 8,
    LINKS_FOR_A_THREAD = 1000
};

struct worker {
    struct prober *prober;
    pthread_t thread;
    int done_fd;
};

struct sweep {
    struct prober_control control;
    struct worker workers[THREADS_MAX];
    size_t started, running, total;
    struct watch watch;
    sweep_progress *progress;
    void *context;
};

/* One for each rail, so that no CPU idles while the slowest ends; but one keeps a shared limit. */
static size_t choose_thread_count(const struct ping_plan *plan)
{
    size_t count = 1;
    if (!plan->fits || plan->link_gap_ns || plan->options->in_flight)
        return count;
    while (count < THREADS_MAX && count < plan->file->rail_count &&
           count * LINKS_FOR_A_THREAD < plan->links.count)
        count++;
    return count;
}

static void *work(void *argument)
{
    const struct worker *worker = argument;
    prober_run(worker->prober);
    eventfd_write(worker->done_fd, 1);
    return NULL;
}

static void on_ready(void *context, short revents)
{
    struct sweep *sweep = context;
    eventfd_t done = 0;
    if (revents && eventfd_read(sweep->watch.fd, &done) == 0) {
        sweep->running -= done;
        return;
    }
    if (!sweep->progress(sweep->context, sweep->control.finished, sweep->control.failed,
                         sweep->total))
        sweep->control.stop = true;
    sweep->watch.deadline_ns = clock_now_ns() + PROGRESS_GAP_NS;
}

static void on_interrupt(void *context, const siginfo_t *signal)
{
    (void)signal;
    ((struct sweep *)context)->control.stop = true;
}

static bool start_workers(struct sweep *sweep, struct ping_plan *plan, struct error *error)
{
    const size_t count = choose_thread_count(plan);
    for (size_t i = 0; i < count; i++) {
        sweep->workers[i].done_fd = sweep->watch.fd;
        sweep->workers[i].prober = prober_new(plan, i, count, &sweep->control, error);
        if (!sweep->workers[i].prober)
            return false;
    }
    for (; sweep->started < count; sweep->started++, sweep->running++)
        if (!thread_start(&sweep->workers[sweep->started].thread, work,
                          &sweep->workers[sweep->started]))
            return thread_explain_failure(error);
    return true;
}

bool sweep_run(struct ping_plan *plan, sweep_progress *progress, void *context, bool *interrupted,
               struct error *error)
{
    struct sweep sweep = {.total = plan->links.count, .progress = progress, .context = context};
    struct loop *loop = loop_new(error);
    if (!loop)
        return false;
    VECTOR_EACH (link, &plan->links)
        sweep.control.failed += link->status == PING_FAILED;
    sweep.control.finished = sweep.control.failed;
    sweep.watch = (struct watch){eventfd(0, EFD_CLOEXEC), POLLIN, clock_now_ns() + PROGRESS_GAP_NS,
                                 on_ready, &sweep};
    loop_add(loop, &sweep.watch);
    loop_on_interrupt(loop, on_interrupt, &sweep);
    const bool good = sweep.watch.fd < 0
                          ? error_set(error, "can't start: %s; raise 'ulimit -n'", strerror(errno))
                          : start_workers(&sweep, plan, error);
    while (good && sweep.running)
        loop_step(loop);
    *interrupted = atomic_exchange(&sweep.control.stop, true);
    for (size_t i = 0; i < THREADS_MAX; i++) {
        if (i < sweep.started)
            pthread_join(sweep.workers[i].thread, NULL);
        prober_free(sweep.workers[i].prober);
    }
    close(sweep.watch.fd);
    loop_free(loop);
    return good;
}
