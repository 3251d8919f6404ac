// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/port_probe.h"

#include "base/number.h"
#include "base/text.h"
#include "model/burst.h"
#include "source/health.h"
#include "source/port_facts.h"

#include <stdatomic.h>
#include <string.h>

struct port_probe {
    struct probe probe;
    struct port_reader reader;
    enum port_standing standing;
    int64_t wake_ns; /* when a dormant port is next looked at */
    struct subject *subject;
    struct health *health;
    uint32_t epoch;        /* when the subject was made */
    enum link_state state; /* when the subject was made */
    struct traffic last;   /* the last one put in a sample */
    uint32_t last_epoch;
    struct burst *burst;
    struct traffic collected;
    bool has_collected;
};

static struct port_probe *self_of(struct probe *probe)
{
    return CONTAINER_OF(probe, struct port_probe, probe);
}

static struct count count_of(const struct traffic *traffic, enum metric_id metric, uint32_t epoch)
{
    return (struct count){traffic->data[metric].raw, traffic->before_ns, traffic->after_ns, epoch,
                          traffic->data[metric].shape};
}

/* The busier direction's share of the link since the last sample, or -1. */
static double load_since_last(const struct port_probe *self, const struct traffic *traffic)
{
    double most = -1;
    for (enum metric_id metric = METRIC_RX_BYTES; metric <= METRIC_TX_BYTES; metric++) {
        const struct count earlier = count_of(&self->last, metric, self->last_epoch),
                           later = count_of(traffic, metric, self->reader.epoch);
        const struct step step = rate_step(&earlier, &later);
        const double bits = (double)self->reader.link.link.bits_per_s * step.seconds;
        if (bits > 0 && self->last.data[metric].status == VALUE_KNOWN &&
            step.amount * 8 / bits > most)
            most = step.amount * 8 / bits;
    }
    return most;
}

static enum link_hint hint_from(const struct port_probe *self, const struct traffic *traffic)
{
    bool moved = false;
    if (self->last_epoch != self->reader.epoch || !traffic_is_known(traffic))
        return HINT_IDLE;
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++) {
        if (traffic->data[i].raw < self->last.data[i].raw)
            return HINT_SUSPECT;
        moved |= traffic->data[i].raw > self->last.data[i].raw;
    }
    if (moved &&
        (self->reader.link.link.state == LINK_DOWN || load_since_last(self, traffic) > 1.05))
        return HINT_SUSPECT;
    return moved ? HINT_MOVING : HINT_IDLE;
}

/* Reads again if this thread was held up in the middle, which leaves the time of the count vague.
 */
static void read_promptly(struct port_probe *self, const struct tick *tick, struct traffic *traffic)
{
    const int64_t usual_ns = self->reader.usual_ns;
    port_reader_read(&self->reader, tick->due_ns, traffic);
    const int64_t took_ns = traffic->after_ns - traffic->before_ns;
    const bool vague = took_ns - usual_ns > tick->interval_ns / 200 && took_ns > 3 * usual_ns &&
                       took_ns - usual_ns > rate_tolerance_ns(tick->interval_ns);
    if (vague && traffic_is_known(traffic) && !tick->is_burst && !self->reader.files.cache_ns) {
        port_reader_read(&self->reader, tick->due_ns, traffic);
        self->reader.usual_ns = traffic->after_ns - traffic->before_ns;
    }
}

static void follow_bursts(struct port_probe *self, const struct traffic *traffic)
{
    if (!self->burst)
        self->burst = memory_new(1, sizeof(*self->burst));
    if (traffic->is_repeat || traffic->data[METRIC_RX_BYTES].status != VALUE_KNOWN ||
        traffic->data[METRIC_TX_BYTES].status != VALUE_KNOWN)
        return;
    const struct burst_point point = {count_of(traffic, METRIC_RX_BYTES, self->reader.epoch),
                                      count_of(traffic, METRIC_TX_BYTES, self->reader.epoch)};
    burst_add(self->burst, &point, self->reader.link.link.bits_per_s);
}

/* Ports mostly share their pace, so after the first only a far slower one is named. */
static bool is_news(int64_t pace_ns)
{
    static _Atomic int64_t told_ns;
    int64_t told_before_ns = atomic_load(&told_ns);
    return pace_ns > 3 * told_before_ns &&
           atomic_compare_exchange_strong(&told_ns, &told_before_ns, pace_ns);
}

static void put_bursts(struct port_probe *self, const struct tick *tick, double mean_percent,
                       struct sample *sample)
{
    const struct burst_result result = burst_take(self->burst);
    const bool is_down = self->reader.link.link.state == LINK_DOWN &&
                         traffic_is_known(&self->last) && !tick->is_baseline;
    if (!result.known && !is_down) {
        sample_put_unknown(sample, METRIC_PEAK_IFUTIL, VALUE_PENDING);
        sample_put_unknown(sample, METRIC_BUSY_TIME, VALUE_PENDING);
        return;
    }
    sample_put_gauge(sample, METRIC_PEAK_IFUTIL,
                     result.peak_percent > mean_percent ? result.peak_percent : mean_percent);
    sample_put_gauge(sample, METRIC_BUSY_TIME, result.busy_percent);
    const int64_t pace_ns = (int64_t)(result.pace_seconds * 1e9);
    if (pace_ns > tick->burst_ns + tick->burst_ns / 2 && is_news(pace_ns)) {
        char reached[NUMBER_TEXT_SIZE];
        sample_add_note(sample,
                        "%s gives a new count only every %s, and other ports may too; shorter "
                        "bursts show lower than they are",
                        self->reader.port.name, number_format_duration(reached, pace_ns));
    }
}

static void refresh_subject(struct port_probe *self)
{
    struct port_reader *reader = &self->reader;
    if (self->subject && (!reader->is_open ||
                          (self->epoch == reader->epoch && self->state == reader->link.link.state)))
        return;
    if (self->subject)
        port_find_netdev(&reader->root, &reader->port);
    subject_release(self->subject);
    self->subject = port_describe(&reader->root, &reader->port);
    self->subject->named = self->standing == STANDING_NAMED;
    subject_set(self->subject, FACT_SOURCE, port_reader_source(reader));
    self->state = reader->link.link.state;
    self->epoch = reader->epoch;
}

static void put_reading(struct port_probe *self, const struct traffic *traffic,
                        struct sample *sample)
{
    const uint32_t epoch = self->reader.epoch;
    refresh_subject(self);
    struct reading *reading = sample_add_reading(sample, self->subject);
    reading->link = self->reader.link.link;
    reading->before_ns = traffic->before_ns;
    reading->after_ns = traffic->after_ns;
    reading->epoch = epoch;
    sample_put_data(sample, traffic->data, TRAFFIC_COUNTERS);
    if (traffic->problem)
        sample_put_problem(sample, traffic->problem);
    else if (self->last_epoch && epoch != self->last_epoch && self->reader.move_cause &&
             self->reader.is_open)
        sample_put_problem(sample, self->reader.move_cause);
    self->last = *traffic;
    self->last_epoch = epoch;
}

static bool is_awake(struct port_probe *self, const struct tick *tick)
{
    if (self->standing == STANDING_DORMANT && !tick->is_burst && tick->due_ns >= self->wake_ns) {
        self->wake_ns = tick->due_ns + 10 * NS_PER_S;
        if (traffic_sysfs_has_counted(&self->reader.root, &self->reader.port))
            self->standing = STANDING_MATCHED;
    }
    return self->standing != STANDING_DORMANT;
}

static bool turns_out_no_rail(struct port_probe *self, const struct traffic *traffic)
{
    if (self->subject || self->standing == STANDING_NAMED || traffic_is_known(traffic) ||
        !port_manages_nvswitch(&self->reader.root, &self->reader.port))
        return false;
    port_reader_close(&self->reader);
    self->standing = STANDING_DORMANT;
    self->wake_ns = INT64_MAX;
    return true;
}

static void take_sample(struct port_probe *self, const struct tick *tick, struct traffic *traffic,
                        struct sample *sample)
{
    struct port_reader *reader = &self->reader;
    if (reader->is_open)
        link_poll_update(&reader->link, &reader->root, &reader->port, tick->due_ns,
                         hint_from(self, traffic));
    /* An answer from a LID that is no longer this port's may be another port's. */
    if (port_agent_is_open(&reader->agent) && reader->link.link.lid &&
        reader->agent.lid != reader->link.link.lid)
        traffic_set_unknown(traffic, VALUE_RESTARTED, "its LID changed");
    const double mean_percent = self->burst ? 100 * load_since_last(self, traffic) : 0;
    put_reading(self, traffic, sample);
    if (self->burst)
        put_bursts(self, tick, mean_percent, sample);
    if (reader->is_open && (tick->groups & ~(GROUP_BIT(GROUP_TRAFFIC) | GROUP_BIT(GROUP_BURST))))
        health_read(self->health, reader, tick, sample);
    /* The old source has just ended this interval, and the new one starts the next: none is lost.
     */
    if (port_reader_revise(reader, tick->due_ns)) {
        read_promptly(self, tick, traffic);
        put_reading(self, traffic, sample);
    }
}

static bool ask(struct probe *probe, const struct tick *tick)
{
    (void)tick;
    return port_reader_ask(&self_of(probe)->reader);
}

static void collect(struct probe *probe, const struct tick *tick)
{
    struct port_probe *self = self_of(probe);
    read_promptly(self, tick, &self->collected);
    self->has_collected = true;
}

static void read_port(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    struct port_probe *self = self_of(probe);
    struct traffic *traffic = &self->collected;
    if (!self->has_collected) {
        if (!is_awake(self, tick) || (tick->is_burst && !self->reader.is_open))
            return;
        read_promptly(self, tick, traffic);
    }
    self->has_collected = false;
    if (tick->burst_ns)
        follow_bursts(self, traffic);
    const bool is_stale = traffic->is_repeat && traffic->after_ns == self->last.after_ns;
    if (!tick->is_burst && !is_stale && !turns_out_no_rail(self, traffic))
        take_sample(self, tick, traffic, sample);
}

static void close_port(struct probe *probe)
{
    struct port_probe *self = self_of(probe);
    port_reader_close(&self->reader);
    health_free(self->health);
    subject_release(self->subject);
    free(self->burst);
    free(self);
}

struct probe *port_probe_new(const struct sysroot *root, const struct port *port,
                             enum source_choice choice, enum port_standing standing)
{
    static const struct probe_ops ops = {
        .ask = ask, .collect = collect, .read = read_port, .close = close_port};
    struct port_probe *self = memory_new(1, sizeof(*self));
    port_reader_init(&self->reader, root, port, choice);
    self->probe = (struct probe){.ops = &ops,
                                 .name = self->reader.port.name,
                                 .groups = GROUP_BIT(GROUP_TRAFFIC),
                                 .takes_bursts = true};
    self->standing = standing;
    self->health = health_new();
    return &self->probe;
}
