// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/demo.h"

#include "base/clock.h"
#include "base/text.h"
#include "source/demo_story.h"

#include <math.h>

enum {
    PACKET_BYTES = 4096,
    LOSSLESS_PRIORITY = 3,
    GPU_LIMIT_WATTS = 700
};
#define SLOT_NS (NS_PER_S / DEMO_SLOTS_PER_S)
#define GPU_MEMORY_BYTES (80.0 * (1 << 30))

struct rail {
    struct subject *port, *gpu; /* NULL if it wasn't picked */
    struct demo_scene scene;
    double counts[METRIC_COUNT];
    double peak_share, busy_s, covered_s; /* since the last sample */
};

struct demo {
    struct probe probe;
    struct rail rails[DEMO_RAILS];
    int64_t start_ns, elapsed_ns;
};

static const struct counter_shape wide = {64, true, 1};

static void play(struct rail *rail, double seconds)
{
    const struct demo_scene *scene = &rail->scene;
    const double bytes = (double)scene->link.bits_per_s / 8 * seconds;
    const double share = fmax(scene->rx_share, scene->tx_share);
    double *counts = rail->counts;
    counts[METRIC_RX_BYTES] += scene->rx_share * bytes;
    counts[METRIC_TX_BYTES] += scene->tx_share * bytes;
    counts[METRIC_RX_PACKETS] = counts[METRIC_RX_BYTES] / PACKET_BYTES;
    counts[METRIC_TX_PACKETS] = counts[METRIC_TX_BYTES] / PACKET_BYTES;
    counts[METRIC_SYMBOL_ERRORS] += scene->symbol_errors * seconds;
    counts[METRIC_RCV_ERRORS] += scene->symbol_errors * seconds / 10;
    counts[METRIC_LINK_FLAPS] = counts[METRIC_LINK_DOWNED] += scene->link_downs * seconds;
    counts[METRIC_XMIT_WAIT] += scene->xmit_wait * seconds;
    counts[METRIC_RX_PAUSE] = counts[METRIC_RX_PAUSE_0 + LOSSLESS_PRIORITY] +=
        scene->pauses * seconds;
    counts[METRIC_CNP_HANDLED] += scene->cnps * seconds;
    rail->peak_share = fmax(rail->peak_share, scene->is_throttled || share == 0 ? share : 0.995);
    rail->busy_s += scene->is_throttled ? 0 : share * seconds;
    rail->covered_s += seconds;
}

/* Slot by slot, so that every interval sees the same story. */
static void advance(struct demo *demo, int64_t elapsed_ns)
{
    do {
        const int64_t slot = demo->elapsed_ns / SLOT_NS, slot_end_ns = (slot + 1) * SLOT_NS;
        const int64_t until_ns = elapsed_ns < slot_end_ns ? elapsed_ns : slot_end_ns;
        for (unsigned i = 0; i < DEMO_RAILS; i++) {
            demo->rails[i].scene = demo_story(i, (uint64_t)slot);
            play(&demo->rails[i], clock_seconds(until_ns - demo->elapsed_ns));
        }
        demo->elapsed_ns = until_ns;
    } while (demo->elapsed_ns < elapsed_ns);
}

static bool has_counter(const struct rail *rail, enum metric_id metric)
{
    const bool is_infiniband = metrics[metric].bits != 0;
    return metric <= METRIC_TX_BYTES || metric == METRIC_LINK_FLAPS ||
           is_infiniband == (rail->scene.link.layer == LAYER_INFINIBAND);
}

static void put_counters(const struct rail *rail, metric_groups groups, struct sample *sample)
{
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        if (metrics[metric].kind != KIND_COUNTER || !(groups & GROUP_BIT(metrics[metric].group)))
            continue;
        if (!has_counter(rail, metric))
            sample_put_unknown(sample, metric, VALUE_MISSING);
        else if (metric == METRIC_VL15_DROPPED && rail->scene.has_stuck_counter)
            sample_put_counter(sample, metric, UINT16_MAX, (struct counter_shape){16, true, 1});
        else
            sample_put_counter(sample, metric, (uint64_t)(rail->counts[metric] + 1e-6), wide);
    }
    if (groups & GROUP_BIT(GROUP_DRIVER)) {
        const uint64_t messages = (uint64_t)rail->counts[METRIC_RX_BYTES] >> 22;
        sample_put_driver_counter(sample, "rx_write_requests", messages);
        sample_put_driver_counter(sample, "rx_read_requests", messages / 64);
        sample_put_driver_counter(sample, "req_cqe_error",
                                  (uint64_t)rail->counts[METRIC_LINK_DOWNED] * 16);
        sample_put_driver_counter(sample, "rnr_nak_retry_err", 0);
    }
}

static void start_reading(const struct subject *subject, const struct link *link,
                          const struct tick *tick, struct sample *sample)
{
    struct reading *reading = sample_add_reading(sample, subject);
    reading->link = *link;
    reading->before_ns = reading->after_ns = tick->due_ns;
}

static void put_port(struct rail *rail, const struct tick *tick, struct sample *sample)
{
    start_reading(rail->port, &rail->scene.link, tick, sample);
    put_counters(rail, tick->groups, sample);
    if (tick->groups & GROUP_BIT(GROUP_LINK))
        sample_put_gauge(sample, METRIC_PCIE_RATE, 32e9 * 16 * 128 / 130);
    if (tick->groups & GROUP_BIT(GROUP_BURST) && rail->covered_s > 0) {
        sample_put_gauge(sample, METRIC_PEAK_IFUTIL, 100 * rail->peak_share);
        sample_put_gauge(sample, METRIC_BUSY_TIME, 100 * rail->busy_s / rail->covered_s);
    }
    rail->peak_share = rail->busy_s = rail->covered_s = 0;
}

static void put_gpu(const struct rail *rail, const struct tick *tick, struct sample *sample)
{
    const struct demo_scene *scene = &rail->scene;
    const double watts = 130 + 5.4 * scene->gpu_percent;
    const double levels[METRIC_COUNT] = {
        [METRIC_GPU_UTIL] = scene->gpu_percent,
        [METRIC_GPU_MEMORY] = round(scene->gpu_memory_share * GPU_MEMORY_BYTES),
        [METRIC_GPU_MEMORY_TOTAL] = GPU_MEMORY_BYTES,
        [METRIC_GPU_POWER] = watts,
        [METRIC_GPU_POWER_SHARE] = 100 * watts / GPU_LIMIT_WATTS,
        [METRIC_GPU_TEMP] = scene->gpu_celsius,
        [METRIC_GPU_REMAP_PENDING] = scene->gpu_needs_remap,
    };
    start_reading(rail->gpu, &(struct link){0}, tick, sample);
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++)
        if (metrics[metric].group == GROUP_GPU && metrics[metric].kind == KIND_GAUGE)
            sample_put_gauge(sample, metric, levels[metric]);
}

static void put_processes(const struct rail *rail, uint32_t number, struct sample *sample)
{
    struct process rank = {.pid = 41200 + number,
                           .qps = 28,
                           .user = "demo",
                           .command = "demo-train",
                           .job = "job 4711"};
    struct process loader = {.pid = 40977,
                             .qps = 4,
                             .user = "demo",
                             .command = "demo-loader",
                             .job = "container 0000demo0000"};
    text_copy(rank.port, sizeof(rank.port), rail->port->name);
    text_copy(loader.port, sizeof(loader.port), rail->port->name);
    sample->has_processes = true;
    VECTOR_PUSH(&sample->processes, rank);
    if (number == 0)
        VECTOR_PUSH(&sample->processes, loader);
}

static void read_demo(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    struct demo *demo = CONTAINER_OF(probe, struct demo, probe);
    if (!demo->start_ns)
        demo->start_ns = tick->due_ns;
    advance(demo, tick->due_ns - demo->start_ns);
    for (unsigned i = 0; i < DEMO_RAILS; i++)
        if (demo->rails[i].port)
            put_port(&demo->rails[i], tick, sample);
    for (unsigned i = 0; i < DEMO_RAILS; i++) {
        if (demo->rails[i].port && tick->groups & GROUP_BIT(GROUP_GPU))
            put_gpu(&demo->rails[i], tick, sample);
        if (demo->rails[i].port && tick->groups & GROUP_BIT(GROUP_PROCESSES))
            put_processes(&demo->rails[i], i, sample);
    }
}

static void close_demo(struct probe *probe)
{
    struct demo *demo = CONTAINER_OF(probe, struct demo, probe);
    for (unsigned i = 0; i < DEMO_RAILS; i++) {
        subject_release(demo->rails[i].port);
        subject_release(demo->rails[i].gpu);
    }
    free(demo);
}

static struct subject *describe(enum subject_kind kind, const char *name, const char *model,
                                unsigned number)
{
    struct subject *subject = subject_new(kind, name);
    subject_set(subject, FACT_MODEL, model);
    subject_set(subject, FACT_NUMA, number < DEMO_RAILS / 2 ? "0" : "1");
    subject_set(subject, FACT_PCIE, "Gen5 x16");
    subject_set(subject, FACT_SOURCE, "demo");
    return subject;
}

static void build_rail(struct rail *rail, const char *device, unsigned number)
{
    char text[32];
    rail->port = describe(SUBJECT_PORT, text_format(text, sizeof(text), "%s:1", device),
                          "simulated adapter", number);
    subject_set(rail->port, FACT_DEVICE, device);
    subject_set(rail->port, FACT_PORT, "1");
    rail->gpu = describe(SUBJECT_GPU, text_format(text, sizeof(text), "demogpu%u", number),
                         "simulated GPU", number);
    subject_set(rail->gpu, FACT_NEAREST_PORT, rail->port->name);
}

struct probe *demo_new(const struct spec *spec, struct error *error)
{
    static const struct probe_ops ops = {.read = read_demo, .close = close_demo};
    struct demo *demo = memory_new(1, sizeof(*demo));
    bool any = false;
    demo->probe = (struct probe){.ops = &ops, .groups = GROUP_BIT(GROUP_TRAFFIC)};
    for (unsigned i = 0; i < DEMO_RAILS; i++) {
        char device[16];
        text_format(device, sizeof(device), "demo%u", i);
        bool picked = !spec->count;
        VECTOR_EACH (term, spec)
            picked |= spec_term_matches_name(term, device) && spec_term_matches_port(term, 1, true);
        if (picked)
            build_rail(&demo->rails[i], device, i);
        any |= picked;
    }
    if (any)
        return &demo->probe;
    close_demo(&demo->probe);
    error_set(error, "no such port: the demo has demo0:1 to demo7:1");
    return NULL;
}
