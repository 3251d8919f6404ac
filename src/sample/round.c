// SPDX-License-Identifier: GPL-2.0-or-later
/* What each of the shared lane's rounds is for, and when its sample goes out. */
#include "sample/lanes.h"

#include "base/clock.h"

#include <sys/eventfd.h>

/* While the main thread is held up, this many values wait for it; then intervals grow longer. */
enum {
    BACKLOG_DATA_MAX = 1 << 20
};

void round_notify(const struct lanes *lanes)
{
    eventfd_write(lanes->event_fd, 1);
}

int64_t round_grace_ns(const struct lanes *lanes)
{
    const int64_t longest_ns = 200 * NS_PER_MS, half_ns = lanes->schedule.interval_ns / 2;
    return half_ns < longest_ns && lanes->has_baseline ? half_ns : longest_ns;
}

int64_t round_due_ns(const struct lanes *lanes)
{
    if (lanes->ended || (!lanes->has_baseline && lanes->sample_open))
        return 0;
    if (!lanes->has_baseline)
        return 1;
    const bool can_sample = !lanes->sample_open && lanes->finished_data < BACKLOG_DATA_MAX;
    if (lanes->schedule.burst_ns && (!can_sample || lanes->burst_due_ns < lanes->pacer.due_ns))
        return lanes->burst_due_ns;
    return can_sample ? lanes->pacer.due_ns : 0;
}

bool round_wants(const struct tick *tick, const struct probe *probe)
{
    return tick->is_burst ? probe->takes_bursts : (tick->groups & probe->groups) != 0;
}

static void open_sample(struct lanes *lanes, int64_t now_ns)
{
    struct tick *tick = &lanes->tick;
    tick->due_ns = lanes->has_baseline ? lanes->pacer.due_ns : now_ns;
    /* After a stop, paced work must not believe that it is still back then. */
    if (now_ns - tick->due_ns > tick->interval_ns)
        tick->due_ns = now_ns;
    if (lanes->has_baseline)
        pacer_advance(&lanes->pacer, now_ns);
    if (tick->due_ns >= lanes->slow_due_ns || lanes->pacer.done) {
        tick->groups |= lanes->schedule.slow_groups;
        const int64_t slow_ns = lanes->schedule.slow_interval_ns;
        lanes->slow_due_ns = tick->due_ns + (slow_ns ? slow_ns : NS_PER_S);
    }
    lanes->last_due_ns = tick->due_ns;
    lanes->sample_open = true;
    lanes->opened_ns = now_ns;
    lanes->pending->wall_ns = clock_wall_ns();
    lanes->pending->baseline = tick->is_baseline;
}

static void wake_lone_lanes(struct lanes *lanes)
{
    bool any = false;
    VECTOR_EACH (entry, &lanes->slots) {
        struct slot *slot = *entry;
        if (slot->returning)
            slot->alone = slot->returning = false;
        /* A lane that is busy with bursts takes the sample's tick next; any other misses this one.
         */
        const bool free_soon = !slot->since_ns || slot->tick.is_burst;
        if (!slot->alone || !free_soon || (slot->wanted && lanes->tick.is_burst) ||
            !round_wants(&lanes->tick, slot->probe))
            continue;
        slot->wanted = any = true;
        slot->next_tick = lanes->tick;
        if (!lanes->tick.is_burst)
            slot->awaited = slot->probe->is_patient || slot->took_ns < round_grace_ns(lanes);
    }
    if (any)
        pthread_cond_broadcast(&lanes->wake_alone);
}

void round_open(struct lanes *lanes, int64_t now_ns)
{
    const struct schedule *schedule = &lanes->schedule;
    const bool is_burst =
        lanes->has_baseline && (now_ns < lanes->pacer.due_ns || lanes->sample_open ||
                                lanes->finished_data >= BACKLOG_DATA_MAX);
    lanes->tick = (struct tick){.due_ns = now_ns,
                                .interval_ns = schedule->interval_ns,
                                .burst_ns = schedule->burst_ns,
                                .groups = schedule->groups,
                                .is_baseline = !lanes->has_baseline,
                                .is_burst = is_burst,
                                .host = &lanes->host};
    if (!is_burst)
        open_sample(lanes, now_ns);
    if (schedule->burst_ns && lanes->burst_due_ns <= now_ns)
        lanes->burst_due_ns +=
            ((now_ns - lanes->burst_due_ns) / schedule->burst_ns + 1) * schedule->burst_ns;
    lanes->in_round = true;
    lanes->asked = lanes->collected = lanes->cursor = 0;
    lanes->evictions = 0;
    wake_lone_lanes(lanes);
}

static bool is_waiting(const struct lanes *lanes, int64_t now_ns)
{
    const bool in_time = now_ns < lanes->opened_ns + round_grace_ns(lanes);
    VECTOR_EACH (slot, &lanes->slots)
        if ((*slot)->awaited && (in_time || (*slot)->probe->is_patient))
            return true;
    return false;
}

static void tell_of_slowness(struct lanes *lanes, struct slot *slot, int64_t now_ns)
{
    const int64_t noticeable_ns = 150 * NS_PER_MS;
    const bool slow = slot->since_ns &&
                      (now_ns - slot->since_ns > noticeable_ns || slot->took_ns > noticeable_ns);
    if (slot->delivered || slot->told || !slow || !slot->probe->name || !lanes->has_baseline)
        return;
    slot->told = true;
    sample_add_note(lanes->pending,
                    "%s is slow to answer, so its values come late or not at all; see 'dmesg'",
                    slot->probe->name);
}

/* The grid starts when the baseline is complete, so that a slow start costs no sample. */
static void start_grid(struct lanes *lanes, int64_t now_ns)
{
    lanes->has_baseline = true;
    lanes->last_due_ns = lanes->burst_due_ns = now_ns;
    pacer_start(&lanes->pacer, &lanes->schedule, now_ns);
}

void round_publish_if_ready(struct lanes *lanes, int64_t now_ns)
{
    if (!lanes->sample_open || (lanes->in_round && !lanes->tick.is_burst) ||
        is_waiting(lanes, now_ns))
        return;
    VECTOR_EACH (slot, &lanes->slots) {
        tell_of_slowness(lanes, *slot, now_ns);
        (*slot)->awaited = (*slot)->delivered = false;
    }
    if (!lanes->has_baseline)
        start_grid(lanes, now_ns);
    lanes->ended |= lanes->pacer.done;
    if (lanes->winding_up)
        pacer_wind_up(&lanes->pacer, now_ns);
    lanes->finished_data += lanes->pending->data.count + 64;
    VECTOR_PUSH(&lanes->finished, lanes->pending);
    lanes->pending = lanes->spare.count ? lanes->spare.items[--lanes->spare.count]
                                        : memory_new(1, sizeof(struct sample));
    lanes->sample_open = false;
    bell_ring(&lanes->wake_shared);
    lanes->must_notify = true;
}
