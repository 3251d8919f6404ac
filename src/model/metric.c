// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/metric.h"

#include "base/text.h"

#include <strings.h>

const char *const metric_group_names[] = {"traffic", "burst", "link",      "errors", "congestion",
                                          "pfc",     "gpu",   "processes", "driver"};

// clang-format off
#define ERRORS(name, heading, bits, help) {name, heading, GROUP_ERRORS, KIND_COUNTER, UNIT_EVENTS, bits, help}
#define CONGESTION(name, heading, help) {name, heading, GROUP_CONGESTION, KIND_COUNTER, UNIT_EVENTS, 0, help}
#define GPU(name, heading, unit, help) {name, heading, GROUP_GPU, KIND_GAUGE, unit, 0, help}
#define PAUSE(way, verb, n) \
    {#way "_pause_" #n, #way "pfc" #n "/s", GROUP_PFC, KIND_COUNTER, UNIT_EVENTS, 0, "PFC pauses " verb " on priority " #n}
#define PAUSES(way, verb) \
    PAUSE(way, verb, 0), PAUSE(way, verb, 1), PAUSE(way, verb, 2), PAUSE(way, verb, 3), \
    PAUSE(way, verb, 4), PAUSE(way, verb, 5), PAUSE(way, verb, 6), PAUSE(way, verb, 7)

const struct metric metrics[] = {
    [METRIC_RX_PACKETS] = {"rx_packets", "rxpck/s", GROUP_TRAFFIC, KIND_COUNTER, UNIT_PACKETS, 32, "packets received"},
    [METRIC_TX_PACKETS] = {"tx_packets", "txpck/s", GROUP_TRAFFIC, KIND_COUNTER, UNIT_PACKETS, 32, "packets sent"},
    [METRIC_RX_BYTES] = {"rx_bytes", "rx", GROUP_TRAFFIC, KIND_COUNTER, UNIT_BYTES, 32, "bytes received"},
    [METRIC_TX_BYTES] = {"tx_bytes", "tx", GROUP_TRAFFIC, KIND_COUNTER, UNIT_BYTES, 32, "bytes sent"},
    [METRIC_IFUTIL] = {"ifutil", "%ifutil", GROUP_TRAFFIC, KIND_GAUGE, UNIT_PERCENT, 0, "the busier direction's share of the link's data rate"},

    [METRIC_PEAK_IFUTIL] = {"peak_ifutil", "%peak", GROUP_BURST, KIND_PEAK, UNIT_PERCENT, 0, "the highest %ifutil within the interval"},
    [METRIC_BUSY_TIME] = {"busy_time", "%busy", GROUP_BURST, KIND_GAUGE, UNIT_PERCENT, 0, "the share of the interval spent above 90% of the link's rate"},

    [METRIC_STATE] = {"state", "state", GROUP_LINK, KIND_TEXT, UNIT_NONE, 0, "up, down, init, armed, gone or silent"},
    [METRIC_LINK_RATE] = {"link_rate", "linkGb/s", GROUP_LINK, KIND_GAUGE, UNIT_BITS_PER_S, 0, "the link's data rate"},
    [METRIC_PCIE_RATE] = {"pcie_rate", "pcieGb/s", GROUP_LINK, KIND_GAUGE, UNIT_BITS_PER_S, 0, "the data rate of the adapter's PCIe link; of both with Socket Direct"},

    [METRIC_SYMBOL_ERRORS] = ERRORS("symbol_errors", "symerr/s", 16, "bad symbols on a lane (SymbolErrorCounter)"),
    [METRIC_LINK_RECOVERIES] = ERRORS("link_recoveries", "recover/s", 8, "retrainings that saved the link (LinkErrorRecoveryCounter)"),
    [METRIC_LINK_DOWNED] = ERRORS("link_downed", "downed/s", 8, "retrainings that failed (LinkDownedCounter)"),
    [METRIC_RCV_ERRORS] = ERRORS("rcv_errors", "rxerr/s", 16, "packets received with an error (PortRcvErrors)"),
    [METRIC_REMOTE_PHYSICAL_ERRORS] = ERRORS("remote_physical_errors", "remerr/s", 16, "packets marked bad further upstream (PortRcvRemotePhysicalErrors)"),
    [METRIC_SWITCH_RELAY_ERRORS] = ERRORS("switch_relay_errors", "relayerr/s", 16, "packets that a switch could not forward (PortRcvSwitchRelayErrors)"),
    [METRIC_XMIT_DISCARDS] = ERRORS("xmit_discards", "txdisc/s", 16, "packets dropped by a port that was down or congested (PortXmitDiscards)"),
    [METRIC_XMIT_CONSTRAINT_ERRORS] = ERRORS("xmit_constraint_errors", "txconstr/s", 8, "packets not sent for their partition (PortXmitConstraintErrors)"),
    [METRIC_RCV_CONSTRAINT_ERRORS] = ERRORS("rcv_constraint_errors", "rxconstr/s", 8, "packets refused for their partition (PortRcvConstraintErrors)"),
    [METRIC_LINK_INTEGRITY_ERRORS] = ERRORS("link_integrity_errors", "integ/s", 4, "times that physical errors passed their limit (LocalLinkIntegrityErrors)"),
    [METRIC_BUFFER_OVERRUNS] = ERRORS("buffer_overruns", "overrun/s", 4, "times that the receive buffer kept overflowing (ExcessiveBufferOverrunErrors)"),
    [METRIC_VL15_DROPPED] = ERRORS("vl15_dropped", "vl15drop/s", 16, "subnet management packets dropped (VL15Dropped)"),
    [METRIC_LINK_FLAPS] = ERRORS("link_flaps", "flaps/s", 0, "times that the link went down"),
    [METRIC_DISCARDS] = ERRORS("discards", "disc/s", 0, "packets that the adapter dropped for want of a buffer"),
    [METRIC_OUT_OF_SEQUENCE] = ERRORS("out_of_sequence", "oos/s", 0, "packets that arrived out of sequence"),
    [METRIC_TIMEOUTS] = ERRORS("timeouts", "timeout/s", 0, "acknowledgements that never came"),
    [METRIC_RETRANSMITS] = ERRORS("retransmits", "retrans/s", 0, "retransmissions"),

    [METRIC_XMIT_WAIT] = {"xmit_wait", "wait/s", GROUP_CONGESTION, KIND_COUNTER, UNIT_TICKS, 32, "device ticks spent with data to send and no credit (PortXmitWait)"},
    [METRIC_CNP_SENT] = CONGESTION("cnp_sent", "txcnp/s", "congestion notifications sent"),
    [METRIC_CNP_HANDLED] = CONGESTION("cnp_handled", "rxcnp/s", "congestion notifications that slowed this port"),
    [METRIC_ECN_MARKED] = CONGESTION("ecn_marked", "ecn/s", "packets received with a congestion mark"),
    [METRIC_RX_PAUSE] = CONGESTION("rx_pause", "rxpfc/s", "PFC pauses received, on all priorities"),
    [METRIC_TX_PAUSE] = CONGESTION("tx_pause", "txpfc/s", "PFC pauses sent, on all priorities"),

    [METRIC_RX_PAUSE_0] = PAUSES(rx, "received"),
    [METRIC_TX_PAUSE_0] = PAUSES(tx, "sent"),

    [METRIC_GPU_UTIL] = GPU("gpu_util", "%gpu", UNIT_PERCENT, "the share of time in which the GPU ran a kernel"),
    [METRIC_GPU_MEMORY] = GPU("gpu_memory", "gpuMB", UNIT_BYTES, "GPU memory in use"),
    [METRIC_GPU_MEMORY_TOTAL] = GPU("gpu_memory_total", "gpumaxMB", UNIT_BYTES, "GPU memory in all"),
    [METRIC_GPU_POWER] = GPU("gpu_power", "gpuW", UNIT_WATTS, "the GPU's power draw"),
    [METRIC_GPU_POWER_SHARE] = GPU("gpu_power_share", "%power", UNIT_PERCENT, "the GPU's power draw as a share of its limit"),
    [METRIC_GPU_TEMP] = GPU("gpu_temp", "gpuC", UNIT_CELSIUS, "the GPU's temperature"),
    [METRIC_GPU_ENCODER] = GPU("gpu_encoder", "%enc", UNIT_PERCENT, "use of the video encoder"),
    [METRIC_GPU_DECODER] = GPU("gpu_decoder", "%dec", UNIT_PERCENT, "use of the video decoder"),
    [METRIC_GPU_PAGES_PENDING] = GPU("gpu_pages_pending", "retire", UNIT_NONE, "1 if memory pages await retirement"),
    [METRIC_GPU_REMAP_PENDING] = GPU("gpu_remap_pending", "remap", UNIT_NONE, "1 if a row remap awaits a GPU reset"),
    [METRIC_GPU_REMAP_FAILED] = GPU("gpu_remap_failed", "remapfail", UNIT_NONE, "1 if a row remap has failed"),
    [METRIC_GPU_ECC_ERRORS] = GPU("gpu_ecc_errors", "ecc", UNIT_NONE, "uncorrectable memory errors since the driver loaded"),
    [METRIC_GPU_PORT] = {"gpu_port", "nearest", GROUP_GPU, KIND_TEXT, UNIT_NONE, 0, "the port nearest to the GPU by PCI path"},

    [METRIC_PROCESSES] = {"processes", "procs", GROUP_PROCESSES, KIND_GAUGE, UNIT_NONE, 0, "processes that hold QPs on the port"},
    [METRIC_QPS] = {"qps", "qps", GROUP_PROCESSES, KIND_GAUGE, UNIT_NONE, 0, "the QPs that they hold"},
    [METRIC_HOLDERS] = {"holders", "holders", GROUP_PROCESSES, KIND_TEXT, UNIT_NONE, 0, "each of them, as PID/USER/COMMAND/QPS[/JOB]"},
};
// clang-format on

bool metric_find(const char *name, enum metric_id *id, struct error *error)
{
    struct text_nearest nearest = {.word = name};
    for (*id = 0; *id < METRIC_COUNT; (*id)++) {
        if (!strcasecmp(name, metrics[*id].name) || !strcasecmp(name, metrics[*id].heading))
            return true;
        text_nearest_offer(&nearest, metrics[*id].name);
    }
    return error_usage(error,
                       "no metric is called '%s'; did you mean '%s'? '--columns help' lists them",
                       name, nearest.best);
}

void columns_add(struct columns *columns, enum metric_id id)
{
    for (size_t i = 0; i < columns->count; i++)
        if (columns->ids[i] == id)
            return;
    columns->ids[columns->count++] = id;
}

void columns_add_group(struct columns *columns, enum metric_group group)
{
    for (enum metric_id id = 0; id < METRIC_COUNT; id++)
        if (metrics[id].group == group)
            columns_add(columns, id);
}

metric_groups columns_groups(const struct columns *columns)
{
    metric_groups groups = 0;
    for (size_t i = 0; i < columns->count; i++)
        groups |= GROUP_BIT(metrics[columns->ids[i]].group);
    return groups;
}
