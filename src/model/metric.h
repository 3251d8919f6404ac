// SPDX-License-Identifier: GPL-2.0-or-later
/* The one table of everything that ibtop measures. Every output, alert and recording walks it. */
#ifndef IBTOP_MODEL_METRIC_H
#define IBTOP_MODEL_METRIC_H

#include "base/error.h"

#include <stdint.h>

enum metric_group {
    GROUP_TRAFFIC,
    GROUP_BURST,
    GROUP_LINK,
    GROUP_ERRORS,
    GROUP_CONGESTION,
    GROUP_PFC,
    GROUP_GPU,
    GROUP_PROCESSES,
    GROUP_DRIVER, /* no metrics: the driver's other counters, under their own names */
    GROUP_COUNT
};

typedef uint32_t metric_groups;
#define GROUP_BIT(group) ((metric_groups)1 << (group))

enum metric_kind {
    KIND_COUNTER, /* only grows; shown as its rate */
    KIND_GAUGE,   /* a level; over a longer time, its mean */
    KIND_PEAK,    /* a level; over a longer time, its highest */
    KIND_TEXT,    /* see row_text */
};

enum metric_unit {
    UNIT_NONE,
    UNIT_EVENTS,
    UNIT_PACKETS,
    UNIT_BYTES,
    UNIT_TICKS,
    UNIT_PERCENT,
    UNIT_BITS_PER_S,
    UNIT_WATTS,
    UNIT_CELSIUS
};

enum {
    PFC_PRIORITIES = 8,
    TRAFFIC_COUNTERS = 4
};

/* These numbers change freely: whatever is stored or sent uses the names. */
enum metric_id {
    METRIC_RX_PACKETS,
    METRIC_TX_PACKETS,
    METRIC_RX_BYTES,
    METRIC_TX_BYTES,
    METRIC_IFUTIL,
    METRIC_PEAK_IFUTIL,
    METRIC_BUSY_TIME,
    METRIC_STATE,
    METRIC_LINK_RATE,
    METRIC_PCIE_RATE,
    METRIC_SYMBOL_ERRORS,
    METRIC_LINK_RECOVERIES,
    METRIC_LINK_DOWNED,
    METRIC_RCV_ERRORS,
    METRIC_REMOTE_PHYSICAL_ERRORS,
    METRIC_SWITCH_RELAY_ERRORS,
    METRIC_XMIT_DISCARDS,
    METRIC_XMIT_CONSTRAINT_ERRORS,
    METRIC_RCV_CONSTRAINT_ERRORS,
    METRIC_LINK_INTEGRITY_ERRORS,
    METRIC_BUFFER_OVERRUNS,
    METRIC_VL15_DROPPED,
    METRIC_LINK_FLAPS,
    METRIC_DISCARDS,
    METRIC_OUT_OF_SEQUENCE,
    METRIC_TIMEOUTS,
    METRIC_RETRANSMITS,
    METRIC_XMIT_WAIT,
    METRIC_CNP_SENT,
    METRIC_CNP_HANDLED,
    METRIC_ECN_MARKED,
    METRIC_RX_PAUSE,
    METRIC_TX_PAUSE,
    METRIC_RX_PAUSE_0,
    METRIC_TX_PAUSE_0 = METRIC_RX_PAUSE_0 + PFC_PRIORITIES,
    METRIC_GPU_UTIL = METRIC_TX_PAUSE_0 + PFC_PRIORITIES,
    METRIC_GPU_MEMORY,
    METRIC_GPU_MEMORY_TOTAL,
    METRIC_GPU_POWER,
    METRIC_GPU_POWER_SHARE,
    METRIC_GPU_TEMP,
    METRIC_GPU_ENCODER,
    METRIC_GPU_DECODER,
    METRIC_GPU_PAGES_PENDING,
    METRIC_GPU_REMAP_PENDING,
    METRIC_GPU_REMAP_FAILED,
    METRIC_GPU_ECC_ERRORS,
    METRIC_GPU_PORT,
    METRIC_PROCESSES,
    METRIC_QPS,
    METRIC_HOLDERS,
    METRIC_COUNT
};

struct metric {
    const char *name;
    const char *heading; /* byte rates: what goes before the unit, as in rxMB/s */
    enum metric_group group;
    enum metric_kind kind;
    enum metric_unit unit;
    uint8_t bits; /* of the InfiniBand PortCounters field; 0 if it is none */
    const char *help;
};

/* Metrics in the order in which they are shown. */
struct columns {
    enum metric_id ids[METRIC_COUNT];
    size_t count;
};

extern const struct metric metrics[METRIC_COUNT];
extern const char *const metric_group_names[GROUP_COUNT];

/* By name or heading, in any letter case. The error offers the nearest name. */
bool metric_find(const char *name, enum metric_id *id, struct error *error);

/* Repeats are ignored. */
void columns_add(struct columns *columns, enum metric_id id);
void columns_add_group(struct columns *columns, enum metric_group group);
metric_groups columns_groups(const struct columns *columns);

#endif
