// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/sampler.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/thread.h"
#include "sample/lanes.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

struct sampler {
    struct feed feed;
    struct lanes lanes;
    struct watch watch, timer; /* the timer is a descriptor, so that any thread can put it off */
    struct feed_listener *listener;
    VECTOR(struct sample *) taken;
};

static struct sampler *sampler_of(struct feed *feed)
{
    return CONTAINER_OF(feed, struct sampler, feed);
}

/* Gives back the samples that were handled, and takes the finished ones. */
static void exchange_samples(struct sampler *sampler)
{
    struct lanes *lanes = &sampler->lanes;
    const bool was_backed_up = round_due_ns(lanes) == 0;
    VECTOR_EACH (sample, &sampler->taken)
        VECTOR_PUSH(&lanes->spare, *sample);
    sampler->taken.count = 0;
    VECTOR_EACH (sample, &lanes->finished)
        VECTOR_PUSH(&sampler->taken, *sample);
    lanes->finished.count = lanes->finished_data = 0;
    if (was_backed_up)
        bell_ring(&lanes->wake_shared);
}

static void set_timer(const struct sampler *sampler, int64_t due_ns)
{
    timerfd_settime(sampler->timer.fd, TFD_TIMER_ABSTIME,
                    &(struct itimerspec){.it_value = clock_timespec(due_ns)}, NULL);
}

static void stop_watching(struct sampler *sampler)
{
    loop_remove(sampler->lanes.loop, &sampler->watch);
    loop_remove(sampler->lanes.loop, &sampler->timer);
}

/* Passes on what the lanes have finished. Returns whether more is wanted. */
static bool deliver(struct sampler *sampler)
{
    struct lanes *lanes = &sampler->lanes;
    char progress[sizeof(lanes->progress)];
    pthread_mutex_lock(&lanes->lock);
    const int64_t watch_ns = lanes_watch(lanes, clock_now_ns());
    exchange_samples(sampler);
    const bool ended = lanes->ended, failed = lanes->failed, has_progress = lanes->has_progress;
    if (has_progress)
        text_copy(progress, sizeof(progress), lanes->progress);
    lanes->has_progress = lanes->must_notify = false;
    pthread_mutex_unlock(&lanes->lock);

    set_timer(sampler, watch_ns);
    if (has_progress)
        sampler->listener->progress(sampler->listener, progress);
    bool wanted = !failed;
    VECTOR_EACH (sample, &sampler->taken) {
        wanted = wanted && sampler->listener->sample(sampler->listener, *sample);
        sample_clear(*sample);
    }
    if (ended) {
        stop_watching(sampler);
        sampler->listener->end(sampler->listener, failed ? &lanes->error : NULL);
    }
    return wanted && !ended;
}

static void deliver_from_lane(struct lanes *lanes)
{
    const bool wanted = deliver(CONTAINER_OF(lanes, struct sampler, lanes));
    if (loop_leave(lanes->loop) || !wanted)
        round_notify(lanes);
}

static void on_ready(void *context, short revents)
{
    (void)revents;
    struct sampler *sampler = context;
    eventfd_t events = 0;
    eventfd_read(sampler->lanes.event_fd, &events);
    deliver(sampler);
}

static bool start(struct feed *feed, struct loop *loop, const struct schedule *schedule,
                  struct feed_listener *listener, struct error *error)
{
    struct sampler *sampler = sampler_of(feed);
    struct lanes *lanes = &sampler->lanes;
    lanes->event_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    sampler->timer.fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (lanes->event_fd < 0 || sampler->timer.fd < 0)
        return error_set(error, "can't start sampling: %s; raise 'ulimit -n'", strerror(errno));
    lanes->schedule = *schedule;
    lanes->loop = loop;
    lanes->deliver = deliver_from_lane;
    sampler->listener = listener;
    sampler->watch = (struct watch){lanes->event_fd, POLLIN, 0, on_ready, sampler};
    sampler->timer = (struct watch){sampler->timer.fd, POLLIN, 1, on_ready, sampler};
    loop_add(loop, &sampler->watch);
    loop_add(loop, &sampler->timer);
    pthread_mutex_lock(&lanes->lock);
    const bool started = lanes_start(lanes);
    pthread_mutex_unlock(&lanes->lock);
    return started || thread_explain_failure(error);
}

static void unlock_and_replan(struct sampler *sampler)
{
    bell_ring(&sampler->lanes.wake_shared);
    pthread_mutex_unlock(&sampler->lanes.lock);
    sampler->timer.deadline_ns = 1;
}

static void adjust(struct feed *feed, const struct schedule *schedule)
{
    struct lanes *lanes = &sampler_of(feed)->lanes;
    pthread_mutex_lock(&lanes->lock);
    if (lanes->has_baseline && schedule->interval_ns != lanes->schedule.interval_ns)
        pacer_set_interval(&lanes->pacer, schedule->interval_ns, lanes->last_due_ns);
    lanes->schedule = *schedule;
    unlock_and_replan(sampler_of(feed));
}

static void wind_up(struct feed *feed)
{
    struct lanes *lanes = &sampler_of(feed)->lanes;
    pthread_mutex_lock(&lanes->lock);
    lanes->winding_up = true;
    pacer_wind_up(&lanes->pacer, clock_now_ns());
    unlock_and_replan(sampler_of(feed));
}

/* False if a thread is still inside a device. */
static bool stop_threads(struct lanes *lanes)
{
    const struct timespec until = clock_timespec(clock_now_ns() + 100 * NS_PER_MS);
    pthread_mutex_lock(&lanes->lock);
    lanes->stopping = true;
    bell_ring(&lanes->wake_shared);
    pthread_cond_broadcast(&lanes->wake_alone);
    while (lanes->threads &&
           pthread_cond_timedwait(&lanes->thread_ended, &lanes->lock, &until) == 0)
        continue;
    const bool stopped = !lanes->threads;
    pthread_mutex_unlock(&lanes->lock);
    return stopped;
}

static void close_sampler(struct feed *feed)
{
    struct sampler *sampler = sampler_of(feed);
    struct lanes *lanes = &sampler->lanes;
    if (lanes->loop)
        stop_watching(sampler);
    if (!stop_threads(lanes)) {
        thread_note_abandoned();
        return;
    }
    VECTOR_EACH (slot, &lanes->slots) {
        (*slot)->probe->ops->close((*slot)->probe);
        free(*slot);
    }
    VECTOR_PUSH(&lanes->finished, lanes->pending);
    exchange_samples(sampler);
    exchange_samples(sampler);
    VECTOR_EACH (sample, &lanes->spare) {
        sample_free(*sample);
        free(*sample);
    }
    if (lanes->event_fd >= 0)
        close(lanes->event_fd);
    if (sampler->timer.fd >= 0)
        close(sampler->timer.fd);
    VECTOR_FREE(&lanes->slots);
    VECTOR_FREE(&lanes->finished);
    VECTOR_FREE(&lanes->spare);
    VECTOR_FREE(&sampler->taken);
    free(sampler);
}

struct feed *sampler_new(void)
{
    static const struct feed_ops ops = {start, adjust, wind_up, close_sampler};
    struct sampler *sampler = memory_new(1, sizeof(*sampler));
    sampler->feed = (struct feed){.ops = &ops, .is_reentrant = true};
    sampler->timer.fd = -1;
    lanes_init(&sampler->lanes);
    return &sampler->feed;
}

void sampler_add(struct feed *feed, struct probe *probe)
{
    lanes_add(&sampler_of(feed)->lanes, probe);
}
