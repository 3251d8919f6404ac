// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/meter.h"

#include "base/clock.h"
#include "base/text.h"
#include "sample/sampler.h"
#include "source/port_probe.h"

#include <math.h>
#include <string.h>

/* TCP doesn't show in an RDMA port's counters. */
struct netdev_probe {
    struct probe probe;
    struct sysroot root;
    struct subject *subject;
};

static void read_netdev(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    (void)tick;
    static const struct {
        const char *file;
        enum metric_id metric;
    } counters[] = {{"rx_bytes", METRIC_RX_BYTES},
                    {"tx_bytes", METRIC_TX_BYTES},
                    {"rx_errors", METRIC_RCV_ERRORS},
                    {"tx_dropped", METRIC_XMIT_DISCARDS}};
    const struct netdev_probe *self = CONTAINER_OF(probe, struct netdev_probe, probe);
    struct reading *reading = sample_add_reading(sample, self->subject);
    reading->before_ns = clock_now_ns();
    for (size_t i = 0; i < LENGTH(counters); i++) {
        uint64_t value = 0;
        if (sysfs_read_u64(&self->root, &value, "/sys/class/net/%s/statistics/%s",
                           self->subject->name, counters[i].file))
            sample_put_counter(sample, counters[i].metric, value,
                               (struct counter_shape){.bits = 64, .scale = 1});
    }
    reading->after_ns = clock_now_ns();
}

static void close_netdev(struct probe *probe)
{
    struct netdev_probe *self = CONTAINER_OF(probe, struct netdev_probe, probe);
    subject_release(self->subject);
    free(self);
}

static struct probe *new_probe(const struct sysroot *root, const char *name)
{
    static const struct probe_ops ops = {.read = read_netdev, .close = close_netdev};
    const char *colon = strrchr(name, ':');
    if (!colon) {
        struct netdev_probe *self = memory_new(1, sizeof(*self));
        *self = (struct netdev_probe){
            {.ops = &ops, .groups = GROUP_BIT(GROUP_TRAFFIC), .is_vital = true},
            *root,
            subject_new(SUBJECT_PORT, name)};
        return &self->probe;
    }
    struct ports ports = {0};
    struct probe *probe = NULL;
    char device[DEVICE_NAME_SIZE];
    ports_list_device(root, text_format(device, sizeof(device), "%.*s", (int)(colon - name), name),
                      &ports);
    VECTOR_EACH (port, &ports)
        if (!probe && strcmp(port->name, name) == 0)
            probe = port_probe_new(root, port, SOURCE_AUTO, STANDING_NAMED);
    VECTOR_FREE(&ports);
    return probe;
}

const struct meter_gauge *meter_find(const struct meter *meter, const char *name)
{
    VECTOR_EACH (gauge, &meter->gauges)
        if (strcmp(gauge->name, name) == 0)
            return gauge;
    return NULL;
}

void meter_add(struct meter *meter, const struct sysroot *root, const char *name)
{
    struct probe *probe = *name && !meter_find(meter, name) ? new_probe(root, name) : NULL;
    if (!probe)
        return;
    if (!meter->feed)
        meter->feed = sampler_new();
    sampler_add(meter->feed, probe);
    VECTOR_PUSH(&meter->gauges,
                (struct meter_gauge){.name = memory_copy_text(name), .most_packets = NAN});
}

static bool on_sample(struct feed_listener *listener, const struct sample *sample)
{
    struct meter *meter = CONTAINER_OF(listener, struct meter, listener);
    monitor_apply(&meter->monitor, sample);
    meter->samples++;
    VECTOR_EACH (gauge, &meter->gauges) {
        const struct row *row = monitor_find(&meter->monitor, gauge->name);
        double value = 0;
        if (row && monitor_value(&meter->monitor, row, METRIC_RX_BYTES, &value))
            VECTOR_PUSH(&gauge->rx, value * 8);
        if (row && monitor_value(&meter->monitor, row, METRIC_TX_BYTES, &value))
            VECTOR_PUSH(&gauge->tx, value * 8);
        for (enum metric_id metric = METRIC_RX_PACKETS; row && metric <= METRIC_TX_PACKETS;
             metric++)
            if (monitor_value(&meter->monitor, row, metric, &value))
                gauge->most_packets = fmax(gauge->most_packets, value);
    }
    return true;
}

static void on_progress(struct feed_listener *listener, const char *text)
{
    (void)listener, (void)text;
}

static void on_end(struct feed_listener *listener, const struct error *error)
{
    (void)error;
    CONTAINER_OF(listener, struct meter, listener)->has_ended = true;
}

bool meter_start(struct meter *meter, struct loop *loop, struct error *error)
{
    const struct schedule schedule = {.interval_ns = 250 * NS_PER_MS,
                                      .groups = GROUP_BIT(GROUP_TRAFFIC) | GROUP_BIT(GROUP_ERRORS)};
    meter->listener = (struct feed_listener){on_sample, on_progress, on_end};
    meter->has_ended = !meter->feed;
    return !meter->feed ||
           meter->feed->ops->start(meter->feed, loop, &schedule, &meter->listener, error);
}

static int compare_falling(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a < b) - (a > b);
}

/* The median of the periods that reached half of the best. */
double meter_sustained(const struct meter_rates *rates)
{
    if (!rates->count)
        return NAN;
    double *sorted = memory_new(rates->count, sizeof(*sorted));
    size_t busy = 1;
    qsort(memcpy(sorted, rates->items, rates->count * sizeof(*sorted)), rates->count,
          sizeof(*sorted), compare_falling);
    while (busy < rates->count && sorted[busy] >= sorted[0] / 2)
        busy++;
    const double median = sorted[(busy - 1) / 2];
    free(sorted);
    return median;
}

void meter_list_errors(const struct meter *meter, const char *name, struct buffer *out)
{
    const struct row *row = monitor_find(&meter->monitor, name);
    bool is_known = false;
    for (enum metric_id id = 0; row && id < METRIC_COUNT; id++) {
        const struct cell *cell = row->cells[id];
        if (!cell || metrics[id].group != GROUP_ERRORS || metrics[id].kind != KIND_COUNTER)
            continue;
        is_known |= cell->total_seconds > 0;
        if (cell->total > 0)
            buffer_format(out, "%s%s +%.0f", out->length ? ", " : "", metrics[id].name,
                          cell->total);
    }
    if (is_known && !out->length)
        buffer_add(out, "none");
}

void meter_free(struct meter *meter)
{
    if (meter->feed)
        meter->feed->ops->close(meter->feed);
    VECTOR_EACH (gauge, &meter->gauges) {
        free(gauge->name);
        VECTOR_FREE(&gauge->rx);
        VECTOR_FREE(&gauge->tx);
    }
    VECTOR_FREE(&meter->gauges);
    monitor_free(&meter->monitor);
}
