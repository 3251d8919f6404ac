// SPDX-License-Identifier: GPL-2.0-or-later
/* A port's link: its state, and the rate of data that it can carry. */
#ifndef IBTOP_MODEL_LINK_H
#define IBTOP_MODEL_LINK_H

#include <stdbool.h>
#include <stdint.h>

enum link_state {
    LINK_UNKNOWN,
    LINK_DOWN,
    LINK_INIT, /* trained, but no subnet manager has set it up */
    LINK_ARMED,
    LINK_UP,
    LINK_GONE,   /* the device, or a fabric's link, has vanished */
    LINK_SILENT, /* the node or host doesn't answer */
    LINK_STATE_COUNT
};

/* PortPhysicalState's own numbers. */
enum link_physical {
    PHYSICAL_UNKNOWN,
    PHYSICAL_SLEEP,
    PHYSICAL_POLLING,
    PHYSICAL_DISABLED,
    PHYSICAL_TRAINING,
    PHYSICAL_LINK_UP,
    PHYSICAL_RECOVERING,
    PHYSICAL_TEST,
    PHYSICAL_COUNT
};

enum link_layer {
    LAYER_UNKNOWN,
    LAYER_INFINIBAND,
    LAYER_ETHERNET,
    LAYER_OMNI_PATH,
    LAYER_COUNT
};

enum link_speed {
    SPEED_UNKNOWN,
    SPEED_SDR,
    SPEED_DDR,
    SPEED_QDR,
    SPEED_FDR10,
    SPEED_FDR,
    SPEED_EDR,
    SPEED_HDR,
    SPEED_NDR,
    SPEED_XDR,
    SPEED_COUNT
};

struct link {
    enum link_state state;
    enum link_physical physical;
    enum link_layer layer;
    enum link_speed speed; /* of one lane; InfiniBand only */
    uint32_t lanes;        /* InfiniBand only; 0 if unknown */
    uint32_t lid;          /* 0 if it has none */
    uint64_t bits_per_s;   /* the data rate in each direction; 0 if unknown or down */
};

enum {
    LINK_TEXT_SIZE = 32
};

extern const char *const link_state_names[LINK_STATE_COUNT];
extern const char *const link_physical_names[PHYSICAL_COUNT];
extern const char *const link_layer_names[LAYER_COUNT];
extern const char *const link_speed_names[SPEED_COUNT];

/* An InfiniBand link's rate after line coding. */
uint64_t link_data_rate(enum link_speed speed, uint32_t lanes);
/* For a rate from a file or another host: 0, which is unknown, if no link could have it. */
uint64_t link_rate_if_possible(double bits_per_s);
/* Sets speed, lanes and rate from sysfs's "400 Gb/sec (4X NDR)". Set the layer first. */
void link_parse_rate(struct link *link, const char *text);
/* From sysfs's "4: ACTIVE" and "5: LinkUp". */
enum link_state link_parse_state(const char *text);
enum link_physical link_parse_physical(const char *text);
/* Whether the link has trained, so that its rate means something. */
bool link_is_trained(const struct link *link);
/* Down, or waiting for a subnet manager. */
bool link_is_short_of_up(const struct link *link);
bool link_equals(const struct link *left, const struct link *right);
/* "400G NDR", "100G NDR 1X", "25G", or "-". */
const char *link_format_rate(char out[LINK_TEXT_SIZE], const struct link *link);
/* Why a link may not be up, and what to try. */
const char *link_explain_state(const struct link *link);

#endif
