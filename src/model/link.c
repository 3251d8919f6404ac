// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/link.h"

#include "base/number.h"
#include "base/text.h"

#include <math.h>
#include <string.h>

const char *const link_state_names[] = {"unknown", "down", "init", "armed", "up", "gone", "silent"};
const char *const link_physical_names[] = {"unknown",  "Sleep",  "Polling",    "Disabled",
                                           "Training", "LinkUp", "Recovering", "PhyTest"};
const char *const link_layer_names[] = {"unknown", "InfiniBand", "Ethernet", "Omni-Path"};
const char *const link_speed_names[] = {"",    "SDR", "DDR", "QDR", "FDR10",
                                        "FDR", "EDR", "HDR", "NDR", "XDR"};

/* Gb/s a lane: what sysfs's leading number counts, and what the lane carries. */
static const struct {
    double listed, data;
} lane_rates[SPEED_COUNT] = {
    [SPEED_SDR] = {2.5, 2},
    [SPEED_DDR] = {5, 4},
    [SPEED_QDR] = {10, 8},
    [SPEED_FDR10] = {10, 10},
    [SPEED_FDR] = {14, 14.0625 * 64 / 66},
    [SPEED_EDR] = {25, 25},
    [SPEED_HDR] = {50, 50},
    [SPEED_NDR] = {100, 100},
    [SPEED_XDR] = {200, 200},
};

uint64_t link_data_rate(enum link_speed speed, uint32_t lanes)
{
    return (uint64_t)(lane_rates[speed].data * 1e9 * lanes);
}

static enum link_speed speed_by_name(const char *text)
{
    const size_t length = strcspn(text, " )\n");
    for (enum link_speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++)
        if (strlen(link_speed_names[speed]) == length &&
            !strncasecmp(text, link_speed_names[speed], length))
            return speed;
    return SPEED_UNKNOWN;
}

/* Old kernels name no speed for SDR. QDR comes before FDR10, which lists the same number. */
static enum link_speed speed_by_rate(double lane_gbits)
{
    for (enum link_speed speed = SPEED_SDR; speed < SPEED_COUNT; speed++)
        if (fabs(lane_rates[speed].listed - lane_gbits) < 0.1)
            return speed;
    return SPEED_UNKNOWN;
}

uint64_t link_rate_if_possible(double bits_per_s)
{
    return bits_per_s > 0 && bits_per_s <= 1e15 ? (uint64_t)bits_per_s : 0;
}

void link_parse_rate(struct link *link, const char *text)
{
    enum {
        USUAL_LANES = 4,
        MOST_LANES = 12
    };
    double gbits = 0;
    uint64_t lanes = 0;
    link->speed = SPEED_UNKNOWN;
    link->lanes = 0;
    link->bits_per_s = 0;
    text += strspn(text, " ");
    if (!number_scan_decimal(&text, &gbits) || !link_rate_if_possible(gbits * 1e9) ||
        strncasecmp(text + strspn(text, " "), "Gb", 2) != 0)
        return;
    link->bits_per_s = (uint64_t)(gbits * 1e9);
    if (link->layer != LAYER_INFINIBAND)
        return;
    const char *bracket = strchr(text, '(');
    if (bracket && (bracket++, number_scan_u64(&bracket, &lanes)) && lanes && lanes <= MOST_LANES) {
        link->lanes = (uint32_t)lanes;
        link->speed = speed_by_name(bracket + strspn(bracket, "xX "));
    }
    const uint32_t assumed_lanes = link->lanes ? link->lanes : USUAL_LANES;
    if (!link->speed)
        link->speed = speed_by_rate(gbits / assumed_lanes);
    if (link->speed)
        link->bits_per_s = link_data_rate(link->speed, assumed_lanes);
    if (!link->lanes)
        link->speed = SPEED_UNKNOWN;
}

enum link_state link_parse_state(const char *text)
{
    /* 5 is ACTIVE_DEFER: active, while the link retrains. */
    static const enum link_state states[] = {LINK_UNKNOWN, LINK_DOWN, LINK_INIT,
                                             LINK_ARMED,   LINK_UP,   LINK_UP};
    uint64_t number = 0;
    return number_scan_u64(&text, &number) && number < LENGTH(states) ? states[number]
                                                                      : LINK_UNKNOWN;
}

enum link_physical link_parse_physical(const char *text)
{
    uint64_t number = 0;
    return number_scan_u64(&text, &number) && number < PHYSICAL_COUNT ? (enum link_physical)number
                                                                      : PHYSICAL_UNKNOWN;
}

bool link_is_trained(const struct link *link)
{
    return link->state == LINK_UP || link->state == LINK_INIT || link->state == LINK_ARMED;
}

bool link_is_short_of_up(const struct link *link)
{
    return link->state == LINK_DOWN || link->state == LINK_INIT || link->state == LINK_ARMED;
}

bool link_equals(const struct link *left, const struct link *right)
{
    return left->state == right->state && left->physical == right->physical &&
           left->layer == right->layer && left->speed == right->speed &&
           left->lanes == right->lanes && left->lid == right->lid &&
           left->bits_per_s == right->bits_per_s;
}

const char *link_format_rate(char out[LINK_TEXT_SIZE], const struct link *link)
{
    const double gbits = round((double)link->bits_per_s / 1e8) / 10;
    if (!link->bits_per_s)
        return text_copy(out, LINK_TEXT_SIZE, "-");
    if (!link->speed)
        return text_format(out, LINK_TEXT_SIZE, "%gG", gbits);
    if (link->lanes == 4)
        return text_format(out, LINK_TEXT_SIZE, "%gG %s", gbits, link_speed_names[link->speed]);
    return text_format(out, LINK_TEXT_SIZE, "%gG %s %uX", gbits, link_speed_names[link->speed],
                       link->lanes);
}

const char *link_explain_state(const struct link *link)
{
    if (link->state == LINK_INIT || link->state == LINK_ARMED)
        return "the link has trained, but no subnet manager has brought it up; check with "
               "'sminfo', and start opensm or the switch's own";
    if (link->state == LINK_GONE)
        return "it has vanished: the driver was unloaded or the adapter removed; see 'dmesg'";
    if (link->state != LINK_DOWN)
        return "its state can't be read; see 'dmesg'";
    if (link->layer == LAYER_ETHERNET)
        return "there is no cable, or its network interface or the switch port is off; see 'ip "
               "link'";
    if (link->physical == PHYSICAL_DISABLED)
        return "the port is disabled, or has no cable; check the cable, then 'ibportstate'";
    return "there is no cable, or the other end is off; check the cable and the switch port";
}
