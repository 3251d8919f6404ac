// SPDX-License-Identifier: GPL-2.0-or-later
#include "sample/lanes.h"

#include "base/clock.h"
#include "base/text.h"
#include "base/thread.h"

enum {
    ASK_AHEAD = 8,
    SLOW_STREAK = 3,
    QUICK_STREAK = 10
};
#define STUCK_NS (50 * NS_PER_MS)

/* The loop is woken only once the lock is free, or it would wake just to wait for it. */
static void unlock(struct lanes *lanes)
{
    const bool must_notify = lanes->must_notify;
    lanes->must_notify = false;
    pthread_mutex_unlock(&lanes->lock);
    if (must_notify)
        round_notify(lanes);
}

/* A read that takes this long holds up the others. */
static int64_t slow_ns(const struct lanes *lanes)
{
    const int64_t half_ns =
        (lanes->schedule.burst_ns ? lanes->schedule.burst_ns : lanes->schedule.interval_ns) / 2;
    return half_ns < 2 * NS_PER_MS ? 2 * NS_PER_MS : half_ns < STUCK_NS ? half_ns : STUCK_NS;
}

/* Returns the time at its end. */
static int64_t read_slot(struct lanes *lanes, struct slot *slot, const struct tick *tick,
                         struct sample *scratch, int64_t now_ns)
{
    slot->tick = *tick;
    slot->since_ns = now_ns;
    unlock(lanes);
    slot->probe->ops->read(slot->probe, &slot->tick, scratch);
    now_ns = clock_now_ns();
    pthread_mutex_lock(&lanes->lock);
    slot->took_ns = now_ns - slot->since_ns + slot->collect_ns;
    slot->since_ns = slot->collect_ns = 0;
    if (!slot->tick.is_burst) {
        sample_move(lanes->pending, scratch);
        slot->delivered = true;
        slot->awaited = false;
    }
    return now_ns;
}

static void serve_alone(struct lanes *lanes, struct slot *slot, struct sample *scratch)
{
    for (slot->streak = 0; !lanes->stopping;) {
        round_publish_if_ready(lanes, clock_now_ns());
        if (slot->wanted) {
            slot->wanted = false;
            read_slot(lanes, slot, &slot->next_tick, scratch, clock_now_ns());
            slot->streak = slot->took_ns < slow_ns(lanes) / 2 && !slot->probe->is_patient
                               ? slot->streak + 1
                               : 0;
        } else if (lanes->must_notify) {
            unlock(lanes);
            pthread_mutex_lock(&lanes->lock);
        } else if (slot->streak >= QUICK_STREAK) {
            slot->returning = true;
            slot->streak = 0;
            return;
        } else {
            pthread_cond_wait(&lanes->wake_alone, &lanes->lock);
        }
    }
}

static void *end_thread(struct lanes *lanes, struct sample *scratch)
{
    sample_free(scratch);
    if (lanes->must_notify)
        round_notify(lanes);
    lanes->threads--;
    pthread_cond_signal(&lanes->thread_ended);
    pthread_mutex_unlock(&lanes->lock);
    return NULL;
}

static void *run_alone(void *argument)
{
    struct slot *slot = argument;
    struct sample scratch = {0};
    pthread_mutex_lock(&slot->lanes->lock);
    serve_alone(slot->lanes, slot, &scratch);
    return end_thread(slot->lanes, &scratch);
}

static bool start_thread(struct lanes *lanes, void *(*run)(void *), void *argument)
{
    const bool started = thread_start_detached(run, argument);
    lanes->threads += started;
    return started;
}

static bool is_for_shared_lane(const struct lanes *lanes, const struct slot *slot)
{
    return !slot->alone && round_wants(&lanes->tick, slot->probe);
}

/* Replies that wait to be read make the time of their counts vague. Bursts allow for that. */
static size_t batch_size(const struct tick *tick)
{
    const int64_t size = tick->interval_ns / (NS_PER_MS / 2);
    return tick->is_burst || size > ASK_AHEAD ? ASK_AHEAD : size > 1 ? (size_t)size : 1;
}

static void ask_ahead(struct lanes *lanes)
{
    const size_t batch = batch_size(&lanes->tick);
    if (lanes->asked > lanes->cursor)
        return;
    for (size_t sent = 0; lanes->asked < lanes->slots.count && sent < batch; lanes->asked++) {
        struct slot *slot = lanes->slots.items[lanes->asked];
        if (!is_for_shared_lane(lanes, slot))
            continue;
        if (!slot->probe->ops->ask) {
            lanes->asked += !sent;
            return;
        }
        slot->has_asked = slot->probe->ops->ask(slot->probe, &lanes->tick);
        sent++;
    }
}

/* Returns false if it hung there, and the round has gone on without this thread. */
static bool collect_slot(struct lanes *lanes, struct slot *slot, int64_t *now_ns)
{
    slot->tick = lanes->tick;
    slot->since_ns = *now_ns;
    lanes->current = slot;
    unlock(lanes);
    slot->probe->ops->collect(slot->probe, &slot->tick);
    *now_ns = clock_now_ns();
    pthread_mutex_lock(&lanes->lock);
    slot->collect_ns = *now_ns - slot->since_ns;
    if (slot->alone)
        return false;
    slot->since_ns = 0;
    lanes->current = NULL;
    return true;
}

/* Returns the slot that this thread was left with, or NULL if it is still the shared lane. */
static struct slot *finish_round(struct lanes *lanes, struct sample *scratch, int64_t now_ns)
{
    while (lanes->cursor < lanes->slots.count && !lanes->stopping) {
        ask_ahead(lanes);
        const bool collecting = lanes->collected < lanes->asked;
        struct slot *slot = lanes->slots.items[collecting ? lanes->collected++ : lanes->cursor++];
        if (!is_for_shared_lane(lanes, slot))
            continue;
        if (collecting) {
            if (!slot->has_asked || collect_slot(lanes, slot, &now_ns))
                continue;
            read_slot(lanes, slot, &slot->tick, scratch, now_ns);
            return slot;
        }
        lanes->current = slot;
        now_ns = read_slot(lanes, slot, &lanes->tick, scratch, now_ns);
        if (slot->alone)
            return slot;
        lanes->current = NULL;
        slot->streak = slot->took_ns > slow_ns(lanes) ? slot->streak + 1 : 0;
        if (slot->streak >= SLOW_STREAK)
            slot->alone = start_thread(lanes, run_alone, slot);
    }
    lanes->in_round = false;
    round_publish_if_ready(lanes, now_ns);
    return NULL;
}

static void sleep_until(struct lanes *lanes, int64_t due_ns)
{
    const bool may_deliver =
        lanes->schedule.listener_is_brief && !lanes->schedule.burst_ns && !lanes->ended;
    if (lanes->must_notify && may_deliver && loop_try_enter(lanes->loop)) {
        lanes->must_notify = false;
        unlock(lanes);
        lanes->deliver(lanes);
        pthread_mutex_lock(&lanes->lock);
    } else if (lanes->must_notify) {
        unlock(lanes);
        pthread_mutex_lock(&lanes->lock);
    } else {
        bell_wait(&lanes->wake_shared, &lanes->lock, due_ns);
    }
}

static void *run_shared(void *argument)
{
    struct lanes *lanes = argument;
    struct sample scratch = {0};
    struct slot *left_with = NULL;
    pthread_mutex_lock(&lanes->lock);
    lanes->shared_thread = thread_id();
    while (!lanes->stopping && !left_with) {
        const int64_t due_ns = round_due_ns(lanes), now_ns = clock_now_ns();
        if (!lanes->in_round && (!due_ns || now_ns < due_ns || lanes->must_notify)) {
            sleep_until(lanes, due_ns);
            continue;
        }
        if (!lanes->in_round)
            round_open(lanes, now_ns);
        left_with = finish_round(lanes, &scratch, now_ns);
    }
    if (left_with)
        serve_alone(lanes, left_with, &scratch);
    return end_thread(lanes, &scratch);
}

/* Where several devices hang at once, each further one is given less time. */
static int64_t stuck_ns(const struct lanes *lanes)
{
    return lanes->evictions > 1 && lanes->has_baseline ? STUCK_NS / 10 : STUCK_NS;
}

/* On a busy host the lane may only be waiting for a CPU, and more threads would make that worse. */
static bool is_stuck(const struct lanes *lanes, const struct slot *slot, int64_t now_ns)
{
    const int64_t held_ns = now_ns - slot->since_ns;
    if ((slot->probe->is_vital && !lanes->has_baseline) || held_ns < stuck_ns(lanes))
        return false;
    return held_ns > 20 * STUCK_NS || !thread_is_runnable(lanes->shared_thread);
}

int64_t lanes_watch(struct lanes *lanes, int64_t now_ns)
{
    struct slot *slot = lanes->current;
    if (slot && is_stuck(lanes, slot, now_ns) && start_thread(lanes, run_shared, lanes)) {
        slot->alone = true;
        slot->awaited = !slot->tick.is_burst;
        lanes->current = NULL;
        lanes->evictions++;
    }
    round_publish_if_ready(lanes, now_ns);
    if (lanes->in_round && (lanes->sample_open || now_ns > lanes->pacer.due_ns))
        return now_ns + stuck_ns(lanes) / 2;
    if (lanes->sample_open) {
        const int64_t grace_end_ns = lanes->opened_ns + round_grace_ns(lanes);
        return grace_end_ns > now_ns ? grace_end_ns : now_ns + 4 * STUCK_NS;
    }
    return (lanes->pacer.due_ns > now_ns ? lanes->pacer.due_ns : now_ns) + STUCK_NS;
}

bool lanes_start(struct lanes *lanes)
{
    VECTOR_EACH (slot, &lanes->slots)
        if ((*slot)->probe->is_patient && !((*slot)->alone = start_thread(lanes, run_alone, *slot)))
            return false;
    return start_thread(lanes, run_shared, lanes);
}

void lanes_add(struct lanes *lanes, struct probe *probe)
{
    struct slot *slot = memory_new(1, sizeof(*slot));
    *slot = (struct slot){.probe = probe, .lanes = lanes};
    VECTOR_PUSH(&lanes->slots, slot);
}

static struct lanes *lock_host(struct probe_host *host)
{
    struct lanes *lanes = CONTAINER_OF(host, struct lanes, host);
    pthread_mutex_lock(&lanes->lock);
    return lanes;
}

static void host_add(struct probe_host *host, struct probe *probe)
{
    struct lanes *lanes = lock_host(host);
    lanes_add(lanes, probe);
    unlock(lanes);
}

static void host_progress(struct probe_host *host, const char *text)
{
    struct lanes *lanes = lock_host(host);
    text_copy(lanes->progress, sizeof(lanes->progress), text);
    lanes->has_progress = lanes->must_notify = true;
    unlock(lanes);
}

static void host_fail(struct probe_host *host, const struct error *error)
{
    struct lanes *lanes = lock_host(host);
    lanes->error = *error;
    lanes->failed = lanes->ended = lanes->must_notify = true;
    unlock(lanes);
}

static bool host_is_stopping(struct probe_host *host)
{
    struct lanes *lanes = lock_host(host);
    const bool stopping = lanes->stopping;
    unlock(lanes);
    return stopping;
}

void lanes_init(struct lanes *lanes)
{
    *lanes = (struct lanes){.event_fd = -1,
                            .host = {host_add, host_progress, host_fail, host_is_stopping},
                            .pending = memory_new(1, sizeof(struct sample))};
    pthread_mutex_init(&lanes->lock, NULL);
    thread_init_condition(&lanes->wake_alone);
    thread_init_condition(&lanes->thread_ended);
}
