// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/demo.h"

#include "base/clock.h"
#include "base/text.h"

#include <math.h>

enum {
    RAILS = 8,
    PACKET_BYTES = 4096
};

struct demo {
    struct probe probe;
    struct subject *subjects[RAILS];
    int64_t start_ns;
};

/* The seconds of sending within the first `seconds`: each training step computes, then exchanges.
 */
static double sending_seconds(double seconds)
{
    const double step = 8, exchange = 6;
    return floor(seconds / step) * exchange + fmin(fmod(seconds, step), exchange);
}

static void read_demo(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    struct demo *demo = CONTAINER_OF(probe, struct demo, probe);
    const struct link link = {
        LINK_UP, PHYSICAL_LINK_UP, LAYER_INFINIBAND, SPEED_NDR, 4, 0, link_data_rate(SPEED_NDR, 4)};
    if (!demo->start_ns)
        demo->start_ns = tick->due_ns;
    for (size_t rail = 0; rail < RAILS; rail++) {
        if (!demo->subjects[rail])
            continue;
        const double bytes = sending_seconds(clock_seconds(tick->due_ns - demo->start_ns)) * 0.88 *
                             (double)link.bits_per_s / 8;
        struct reading *reading = sample_add_reading(sample, demo->subjects[rail]);
        reading->link = link;
        reading->before_ns = reading->after_ns = tick->due_ns;
        for (enum metric_id metric = 0; metric <= METRIC_TX_BYTES; metric++)
            sample_put_counter(
                sample, metric,
                (uint64_t)(bytes / (metrics[metric].unit == UNIT_BYTES ? 1 : PACKET_BYTES)),
                (struct counter_shape){64, true, 1});
    }
}

static void close_demo(struct probe *probe)
{
    struct demo *demo = CONTAINER_OF(probe, struct demo, probe);
    for (size_t rail = 0; rail < RAILS; rail++)
        subject_release(demo->subjects[rail]);
    free(demo);
}

struct probe *demo_new(const struct spec *spec, struct error *error)
{
    static const struct probe_ops ops = {.read = read_demo, .close = close_demo};
    struct demo *demo = memory_new(1, sizeof(*demo));
    bool any = false;
    demo->probe = (struct probe){.ops = &ops, .groups = GROUP_BIT(GROUP_TRAFFIC)};
    for (size_t rail = 0; rail < RAILS; rail++) {
        char device[16], name[16];
        text_format(device, sizeof(device), "demo%zu", rail);
        bool picked = !spec->count;
        VECTOR_EACH (term, spec)
            picked |= spec_term_matches_name(term, device) && spec_term_matches_port(term, 1, true);
        if (!picked)
            continue;
        demo->subjects[rail] =
            subject_new(SUBJECT_PORT, text_format(name, sizeof(name), "%s:1", device));
        subject_set(demo->subjects[rail], FACT_DEVICE, device);
        subject_set(demo->subjects[rail], FACT_PORT, "1");
        subject_set(demo->subjects[rail], FACT_SOURCE, "demo");
        any = true;
    }
    if (any)
        return &demo->probe;
    close_demo(&demo->probe);
    error_set(error, "no such port: the demo has demo0:1 to demo7:1");
    return NULL;
}
