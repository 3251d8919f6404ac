// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/hosts_feed.h"

#include "base/clock.h"
#include "base/text.h"
#include "cluster/launch.h"
#include "cluster/merger.h"
#include "cluster/send_order.h"

#include <string.h>

#define RETRY_NS (10 * NS_PER_S)
#define RETRY_MAX_NS (160 * NS_PER_S)
/* Several presses of a key make one restart. */
#define SETTLE_NS (NS_PER_S / 2)

/* One launch: of all hosts, or of those that are tried again. */
struct wave {
    struct hosts_feed *feed;
    struct hostlist hosts;
    size_t *places; /* of its hosts in the cluster */
    struct launch *launch;
};

enum turn {
    TURN_DUE, /* to be launched */
    TURN_LAUNCHED,
    TURN_GIVEN_UP
};

struct hosts_feed {
    struct feed feed;
    struct cluster cluster;
    struct send_order order, launched_order;
    struct merger merger;
    enum turn *turns;
    size_t given_up;
    VECTOR(struct wave *) waves;
    int64_t retry_ns;
    bool must_restart, has_ended;
    struct loop *loop;
    struct watch round_watch, launch_watch;
    struct feed_listener *listener;
    struct sample sample;
};

static struct hosts_feed *self_of(struct feed *feed)
{
    return CONTAINER_OF(feed, struct hosts_feed, feed);
}

static struct relay_time time_now(void)
{
    return (struct relay_time){clock_now_ns(), clock_wall_ns()};
}

static void end(struct hosts_feed *self, const struct error *error)
{
    self->has_ended = true;
    self->listener->progress(self->listener, "");
    self->listener->end(self->listener, error);
}

static void show_progress(const struct hosts_feed *self)
{
    const struct merger *merger = &self->merger;
    char text[80];
    self->listener->progress(self->listener,
                             text_format(text, sizeof(text), "starting on the hosts: %zu of %zu",
                                         merger->count - merger->awaited, merger->count));
}

static void on_round(void *context, short revents)
{
    struct hosts_feed *self = context;
    struct merger *merger = &self->merger;
    struct error error;
    (void)revents;
    while (!self->has_ended && merger_take_round(merger, time_now(), &self->sample)) {
        if (self->sample.baseline)
            self->listener->progress(self->listener, "");
        const bool wanted = self->listener->sample(self->listener, &self->sample);
        sample_clear(&self->sample);
        if (!wanted || merger->pacer.done)
            end(self, NULL);
    }
    const bool is_hopeless =
        merger->failed == merger->count && (!merger->has_grid || self->given_up == merger->count);
    if (!self->has_ended && is_hopeless) {
        merger_explain(merger, &error);
        end(self, &error);
    }
    self->round_watch.deadline_ns = self->has_ended ? 0 : merger_wake_ns(merger);
}

/* A round is taken only once the lines that have been read are all in. */
static void take_round_soon(struct hosts_feed *self, size_t awaited_before)
{
    const struct merger *merger = &self->merger;
    if (merger->is_gathering && merger->awaited != awaited_before && !self->has_ended)
        show_progress(self);
    self->round_watch.deadline_ns = merger->failed == merger->count ? 1 : merger_wake_ns(merger);
}

static void on_started(void *context, size_t host)
{
    (void)host;
    merger_take_news(&((struct wave *)context)->feed->merger, clock_now_ns());
}

static void on_line(void *context, size_t host, char *text)
{
    const struct wave *wave = context;
    const size_t awaited = wave->feed->merger.awaited;
    merger_take_line(&wave->feed->merger, wave->places[host], text, time_now());
    take_round_soon(wave->feed, awaited);
}

static void on_message(void *context, size_t host, const char *text)
{
    static const char label[] = "warning: ";
    const struct wave *wave = context;
    struct merger *merger = &wave->feed->merger;
    if (text_starts_with(text, label))
        remote_host_tell(&merger->hosts[wave->places[host]], text + strlen(label), &merger->notes);
}

/* Refused logins are not repeated: that can lock an account. Nor does a job get its nodes back. */
static bool may_return(const struct hosts_feed *self, const struct outcome *outcome)
{
    const bool was_signalled =
        outcome->kind == OUTCOME_EXITED && (!outcome->status || outcome->status > 128);
    return self->cluster.launcher != LAUNCHER_SRUN &&
           (outcome->kind == OUTCOME_UNREACHABLE || outcome->kind == OUTCOME_LOST ||
            outcome->kind == OUTCOME_TIMED_OUT || was_signalled);
}

static void on_ended(void *context, size_t host, const struct outcome *outcome)
{
    const struct wave *wave = context;
    struct hosts_feed *self = wave->feed;
    const size_t awaited = self->merger.awaited;
    const bool retry = may_return(self, outcome);
    merger_fail_host(&self->merger, wave->places[host],
                     *outcome->text ? outcome->text : "ibtop was stopped there");
    self->turns[wave->places[host]] = retry ? TURN_DUE : TURN_GIVEN_UP;
    self->given_up += !retry;
    if (retry && !self->launch_watch.deadline_ns)
        self->launch_watch.deadline_ns = clock_now_ns() + self->retry_ns;
    take_round_soon(self, awaited);
}

static void close_waves(struct hosts_feed *self, bool all)
{
    size_t kept = 0;
    VECTOR_EACH (entry, &self->waves) {
        struct wave *wave = *entry;
        if (!all && wave->launch && !launch_is_over(wave->launch)) {
            self->waves.items[kept++] = wave;
            continue;
        }
        launch_close(wave->launch);
        hostlist_free(&wave->hosts);
        free(wave->places);
        free(wave);
    }
    self->waves.count = kept;
}

static bool launch_due_hosts(struct hosts_feed *self, struct error *error)
{
    struct wave *wave = memory_new(1, sizeof(*wave));
    struct strings arguments = {0};
    *wave = (struct wave){.feed = self, .places = memory_new(self->merger.count, sizeof(size_t))};
    VECTOR_PUSH(&self->waves, wave);
    for (size_t i = 0; i < self->merger.count; i++)
        if (self->turns[i] == TURN_DUE) {
            self->turns[i] = TURN_LAUNCHED;
            remote_host_restart(&self->merger.hosts[i]);
            wave->places[wave->hosts.names.count] = i;
            hostlist_parse(&wave->hosts, self->cluster.hosts.names.items[i], error);
        }
    send_order_write(&self->launched_order, &arguments);
    const struct launch_plan plan = {.arguments = (const char *const *)arguments.items,
                                     .hosts = &wave->hosts};
    const struct launch_listener listener = {on_started, on_line, on_message, on_ended, wave};
    wave->launch = launch_start(&self->cluster, &plan, self->loop, &listener, error);
    strings_free(&arguments);
    return wave->launch || !wave->hosts.names.count;
}

/* pdsh passes no input on, so a new interval reaches the hosts only by a new launch. */
static void on_launch_due(void *context, short revents)
{
    struct hosts_feed *self = context;
    struct error error;
    (void)revents;
    close_waves(self, self->must_restart);
    if (self->must_restart) {
        for (size_t i = 0; i < self->merger.count; i++)
            if (self->turns[i] == TURN_LAUNCHED)
                self->turns[i] = TURN_DUE;
        self->launched_order = self->order;
        merger_restart(&self->merger, self->order.schedule.interval_ns);
        show_progress(self);
    } else if (self->retry_ns < RETRY_MAX_NS) {
        self->retry_ns *= 2;
    }
    self->must_restart = false;
    if (!launch_due_hosts(self, &error))
        end(self, &error);
}

static bool start(struct feed *feed, struct loop *loop, const struct schedule *schedule,
                  struct feed_listener *listener, struct error *error)
{
    struct hosts_feed *self = self_of(feed);
    self->order.schedule = *schedule;
    if (schedule->duration_ns && schedule->duration_ns < schedule->interval_ns)
        self->order.schedule.interval_ns = schedule->duration_ns;
    self->launched_order = self->order;
    self->loop = loop;
    self->listener = listener;
    self->round_watch = (struct watch){.fd = -1, .ready = on_round, .context = self};
    self->launch_watch = (struct watch){.fd = -1, .ready = on_launch_due, .context = self};
    merger_init(&self->merger, &self->cluster.hosts.names, &self->order.schedule);
    loop_add(loop, &self->round_watch);
    loop_add(loop, &self->launch_watch);
    if (!launch_due_hosts(self, error))
        return false;
    show_progress(self);
    return true;
}

/* Groups are only ever added, so that going back to a screen costs no restart. */
static void adjust(struct feed *feed, const struct schedule *schedule)
{
    struct hosts_feed *self = self_of(feed);
    struct schedule *wanted = &self->order.schedule;
    const struct schedule *running = &self->launched_order.schedule;
    wanted->interval_ns = schedule->interval_ns;
    wanted->groups |= schedule->groups;
    wanted->slow_groups |= schedule->slow_groups;
    self->must_restart = wanted->interval_ns != running->interval_ns ||
                         (wanted->groups & ~running->groups) ||
                         (wanted->slow_groups & ~(running->groups | running->slow_groups));
    if (self->must_restart)
        self->launch_watch.deadline_ns = clock_now_ns() + SETTLE_NS;
}

static void wind_up(struct feed *feed)
{
    struct merger *merger = &self_of(feed)->merger;
    merger->schedule.count = merger->pacer.by_count = 1;
}

static void close_feed(struct feed *feed)
{
    struct hosts_feed *self = self_of(feed);
    if (self->loop) {
        loop_remove(self->loop, &self->round_watch);
        loop_remove(self->loop, &self->launch_watch);
    }
    close_waves(self, true);
    VECTOR_FREE(&self->waves);
    merger_free(&self->merger);
    sample_free(&self->sample);
    cluster_close(&self->cluster);
    free(self->turns);
    free(self);
}

struct feed *hosts_feed_new(const struct cluster_request *request, const struct sysroot *root,
                            const struct selection *selection, enum source_choice source,
                            struct error *error)
{
    static const struct feed_ops ops = {start, adjust, wind_up, close_feed};
    struct hosts_feed *self = memory_new(1, sizeof(*self));
    *self = (struct hosts_feed){.feed.ops = &ops,
                                .order = {.selection = selection, .source = source},
                                .retry_ns = RETRY_NS};
    if (!cluster_open(&self->cluster, request, root, error)) {
        close_feed(&self->feed);
        return NULL;
    }
    self->turns = memory_new(self->cluster.hosts.names.count, sizeof(*self->turns));
    return &self->feed;
}
