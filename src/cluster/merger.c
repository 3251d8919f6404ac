// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/merger.h"

#include "base/clock.h"

/* The baseline goes ahead without the hosts that are left, once nothing has come for this long. */
#define GATHER_PATIENCE_NS (5 * NS_PER_S)
/* How long a round waits for a host that was in step. */
#define GRACE_NS (2 * NS_PER_S)

static void set_awaited(struct merger *merger, struct remote_host *host, bool awaited)
{
    merger->awaited = merger->awaited - host->is_awaited + awaited;
    host->is_awaited = awaited;
}

void merger_restart(struct merger *merger, int64_t interval_ns)
{
    merger->schedule.interval_ns = interval_ns;
    merger->is_gathering = true;
    merger->has_heard = false;
    for (size_t i = 0; i < merger->count; i++) {
        remote_host_restart(&merger->hosts[i]);
        set_awaited(merger, &merger->hosts[i], !merger->hosts[i].failure);
    }
}

void merger_init(struct merger *merger, const struct strings *names,
                 const struct schedule *schedule)
{
    *merger = (struct merger){.hosts = memory_new(names->count, sizeof(*merger->hosts)),
                              .count = names->count,
                              .schedule = *schedule};
    for (size_t i = 0; i < names->count; i++)
        merger->hosts[i].reader.host = names->items[i];
    merger_restart(merger, schedule->interval_ns);
}

/* Whether it has a sample that was sent after the last round was due. */
static bool is_ready(const struct merger *merger, const struct remote_host *host)
{
    return host->waiting.count &&
           (merger->is_gathering || remote_host_sent_ns(host, host->waiting.count - 1) >
                                        merger->pacer.grid_ns - merger->pacer.interval_ns);
}

void merger_take_news(struct merger *merger, int64_t now_ns)
{
    if (merger->is_gathering)
        merger->give_up_ns = now_ns + GATHER_PATIENCE_NS;
}

void merger_fail_host(struct merger *merger, size_t host, const char *why)
{
    struct remote_host *failed = &merger->hosts[host];
    merger->failed += !failed->failure;
    free(failed->failure);
    failed->failure = memory_copy_text(why);
    set_awaited(merger, failed, false);
}

void merger_take_line(struct merger *merger, size_t host, const char *line, struct relay_time now)
{
    struct remote_host *sender = &merger->hosts[host];
    const bool is_first = !sender->clock.lines;
    struct error error;
    if (sender->failure && !is_first)
        return; /* each line builds on the ones before it */
    if (!remote_host_take_line(sender, line, now, &merger->notes, &error)) {
        sender->clock.lines++;
        merger_fail_host(merger, host, error.text);
        return;
    }
    merger->failed -= sender->failure != NULL;
    free(sender->failure);
    sender->failure = NULL;
    merger->has_heard = true;
    if (is_first)
        merger_take_news(merger, now.now_ns);
    if (merger->is_gathering)
        remote_host_drop_oldest(sender, sender->waiting.count - 1);
    if (is_ready(merger, sender))
        set_awaited(merger, sender, false);
}

int64_t merger_wake_ns(const struct merger *merger)
{
    if (merger->pacer.done || (merger->is_gathering && !merger->has_heard))
        return 0;
    if (merger->awaited)
        return merger->give_up_ns;
    return merger->is_gathering ? 1 : merger->pacer.grid_ns;
}

/* How many of its samples belong to this round: those that were due, or else its next one. */
static size_t count_due(const struct merger *merger, const struct remote_host *host)
{
    size_t count = 0;
    if (merger->is_gathering || !is_ready(merger, host))
        return merger->is_gathering ? host->waiting.count : 0;
    while (count < host->waiting.count &&
           remote_host_sent_ns(host, count) <= merger->pacer.grid_ns - merger->pacer.interval_ns)
        count++;
    count += host->is_in_step;
    while (count < host->waiting.count && remote_host_sent_ns(host, count) <= merger->pacer.grid_ns)
        count++;
    return count;
}

/* Returns when the latest of the round's samples was sent, or 0. */
static int64_t gather_round(struct merger *merger, struct sample *sample)
{
    int64_t latest_ns = 0;
    for (size_t i = 0; i < merger->count; i++) {
        struct remote_host *host = &merger->hosts[i];
        const size_t count = count_due(merger, host);
        host->is_in_step = count > 0;
        if (count && remote_host_sent_ns(host, count - 1) > latest_ns)
            latest_ns = remote_host_sent_ns(host, count - 1);
        if (count)
            remote_host_deliver(host, count, sample);
        else
            remote_host_add_silence(host, sample, &merger->notes);
    }
    grouping_take(&merger->notes, &sample->notes);
    return latest_ns;
}

static void plan_round(struct merger *merger, int64_t taken_ns, int64_t now_ns)
{
    if (!merger->has_grid)
        pacer_start(&merger->pacer, &merger->schedule, taken_ns);
    else if (merger->is_gathering)
        pacer_set_interval(&merger->pacer, merger->schedule.interval_ns, taken_ns);
    else
        pacer_advance(&merger->pacer, taken_ns);
    merger->has_grid = true;
    merger->is_gathering = false;
    merger->give_up_ns =
        (now_ns > merger->pacer.grid_ns ? now_ns : merger->pacer.grid_ns) + GRACE_NS;
    for (size_t i = 0; i < merger->count; i++) {
        struct remote_host *host = &merger->hosts[i];
        set_awaited(merger, host, host->is_in_step && !host->failure && !is_ready(merger, host));
    }
}

bool merger_take_round(struct merger *merger, struct relay_time now, struct sample *sample)
{
    const int64_t wake_ns = merger_wake_ns(merger);
    if (!wake_ns || now.now_ns < wake_ns)
        return false;
    /* It is this process that was held up, and the hosts' lines may still be in the pipe. */
    if (merger->awaited && now.now_ns > wake_ns + GRACE_NS / 4) {
        merger->give_up_ns = now.now_ns + GRACE_NS;
        return false;
    }
    const int64_t latest_ns = gather_round(merger, sample);
    const int64_t taken_ns = merger->is_gathering || latest_ns > merger->pacer.grid_ns
                                 ? latest_ns
                                 : merger->pacer.grid_ns;
    sample->baseline = merger->is_gathering;
    sample->wall_ns = now.wall_ns - (now.now_ns - taken_ns);
    plan_round(merger, taken_ns, now.now_ns);
    return true;
}

void merger_explain(const struct merger *merger, struct error *error)
{
    struct grouping causes = {0};
    struct strings lines = {0};
    struct buffer text = {0};
    for (size_t i = 0; i < merger->count; i++)
        if (merger->hosts[i].failure)
            grouping_add(&causes, merger->hosts[i].reader.host, merger->hosts[i].failure);
    grouping_take(&causes, &lines);
    buffer_add(&text, lines.count > 1 ? "no host can be watched:" : "");
    VECTOR_EACH (line, &lines)
        buffer_join(&text, "\n", *line);
    error_set(error, "%s", buffer_text(&text));
    strings_free(&lines);
    buffer_free(&text);
}

void merger_free(struct merger *merger)
{
    struct strings untold = {0};
    grouping_take(&merger->notes, &untold);
    strings_free(&untold);
    for (size_t i = 0; i < merger->count; i++)
        remote_host_free(&merger->hosts[i]);
    free(merger->hosts);
}
