// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/demo_story.h"

#include <math.h>

enum {
    STORY_S = 120,
    STEP_S = 10,
    EXCHANGE_S = 7,
    BAD_CABLE_RAIL = 2,
    HOT_GPU_RAIL = 3,
    STUCK_RAIL = 4,
    WAITING_RAIL = 5,
    PAUSED_RAIL = 7
};

/* From -1 to 1, and always the same for the same arguments. */
static double jitter(unsigned rail, uint64_t tick)
{
    uint64_t bits = (tick * DEMO_RAILS + rail + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
    return (double)(bits >> 48) / 32768 - 1;
}

static bool between(double seconds, double from, double until)
{
    return seconds >= from && seconds < until;
}

static struct link healthy_link(unsigned rail)
{
    const uint64_t bits_per_s = link_data_rate(SPEED_NDR, 4);
    if (rail >= DEMO_FIRST_ROCE_RAIL)
        return (struct link){.state = LINK_UP,
                             .physical = PHYSICAL_LINK_UP,
                             .layer = LAYER_ETHERNET,
                             .bits_per_s = bits_per_s};
    return (struct link){LINK_UP, PHYSICAL_LINK_UP, LAYER_INFINIBAND, SPEED_NDR,
                         4,       8 + rail,         bits_per_s};
}

/* Each step exchanges gradients, and then computes with little on the wire. */
static struct demo_scene train(unsigned rail, uint64_t slot)
{
    const uint64_t second = slot / DEMO_SLOTS_PER_S;
    const bool exchanges = second % STEP_S < EXCHANGE_S;
    const double share =
        exchanges ? 0.84 + 0.04 * jitter(0, second) : 0.1 + 0.03 * jitter(0, second);
    return (struct demo_scene){
        .link = healthy_link(rail),
        .rx_share = share * (1 + 0.015 * jitter(rail, slot)),
        .tx_share = share * (1 + 0.015 * jitter(rail, slot + 1)),
        .gpu_percent = round((exchanges ? 62 : 97) + 3 * jitter(rail, second)),
        .gpu_celsius = round((exchanges ? 61 : 64) + 4 * jitter(rail, 0)),
        .gpu_memory_share = (exchanges ? 0.74 : 0.86) + 0.01 * jitter(rail, 1),
    };
}

/* Errors rise, the link drops, and it comes back on one lane of its four. */
static void spoil_cable(struct demo_scene *scene, double seconds)
{
    if (between(seconds, 8, 100))
        scene->symbol_errors = seconds < 16 ? 20 : 2;
    if (between(seconds, 16, 18)) {
        scene->link = (struct link){
            .state = LINK_DOWN, .physical = PHYSICAL_POLLING, .layer = LAYER_INFINIBAND};
        scene->rx_share = scene->tx_share = scene->symbol_errors = 0;
        scene->link_downs = seconds < 16.05 ? DEMO_SLOTS_PER_S : 0;
    } else if (between(seconds, 18, 100)) {
        scene->link.lanes = 1;
        scene->link.bits_per_s = link_data_rate(SPEED_NDR, 1);
        scene->rx_share = fmin(scene->rx_share * 4 + 0.5, 0.99);
        scene->tx_share = fmin(scene->tx_share * 4 + 0.5, 0.99);
    }
}

static void push_back(struct demo_scene *scene)
{
    const double demand = scene->tx_share;
    scene->is_throttled = true;
    scene->tx_share *= 0.62;
    scene->rx_share *= 0.7;
    if (scene->link.layer == LAYER_INFINIBAND) {
        scene->xmit_wait = 6e7 * demand;
    } else {
        scene->pauses = 42000 * demand;
        scene->cnps = 18000 * demand;
    }
}

struct demo_scene demo_story(unsigned rail, uint64_t slot)
{
    const double seconds =
        (double)(slot % ((uint64_t)STORY_S * DEMO_SLOTS_PER_S)) / DEMO_SLOTS_PER_S;
    struct demo_scene scene = train(rail, slot);
    if (rail == BAD_CABLE_RAIL)
        spoil_cable(&scene, seconds);
    if ((rail == WAITING_RAIL && between(seconds, 22, 70)) ||
        (rail == PAUSED_RAIL && between(seconds, 50, 90)))
        push_back(&scene);
    scene.has_stuck_counter = rail == STUCK_RAIL && slot >= UINT64_C(12) * DEMO_SLOTS_PER_S;
    if (rail == HOT_GPU_RAIL && between(seconds, 40, 100)) {
        scene.gpu_celsius += round(fmin(seconds - 40, 24));
        scene.gpu_needs_remap = seconds >= 55;
    }
    return scene;
}
