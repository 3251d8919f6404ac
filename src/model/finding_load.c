// SPDX-License-Identifier: GPL-2.0-or-later
/* What holds traffic back: a full link, one lagging rail, back-pressure. All over recent seconds.
 */
#include "model/finding_rules.h"

#include "base/clock.h"

/* In percent of the link's rate. */
enum {
    FULL = 95,
    UNHINDERED = 90,
    BUSY = 80,
    LOADED = 20,
    IDLE = 1
};

struct load {
    const struct row *row;
    double percent;
};

struct loads {
    VECTOR_OF(struct load);
};

/* Each sign, the rate from which it counts, and the direction that it slows. */
static const struct pressure {
    enum metric_id metric, slowed;
    double least_per_s;
    const char *evidence, *advice;
} pressures[] = {
    {METRIC_XMIT_WAIT, METRIC_TX_BYTES, 5e5, "PortXmitWait ticks",
     "The fabric withholds credit: look for the hot link with 'ibtop --fabric'"},
    {METRIC_RX_PAUSE, METRIC_TX_BYTES, 1000, "PFC pauses received",
     "The switch stops it: look for a slow receiver or a full uplink"},
    {METRIC_CNP_HANDLED, METRIC_TX_BYTES, 1000, "CNPs received",
     "A queue on its path is full: look for many senders to one receiver"},
    {METRIC_TX_PAUSE, METRIC_RX_BYTES, 1000, "PFC pauses sent",
     "This host takes data in too slowly: check its PCIe link and NUMA placement"},
    {METRIC_CNP_SENT, METRIC_RX_BYTES, 1000, "CNPs sent",
     "Its senders meet a full queue: look at the switch ports on their way here"},
};

/* A mean that has stopped being fed says nothing of now. */
static bool recent(const struct row *row, enum metric_id metric, double *mean)
{
    const enum value_status status = row_status(row, metric);
    return row->link.state == LINK_UP && status != VALUE_STUCK && status != VALUE_UNREADABLE &&
           status != VALUE_MISSING && cell_recent(row->cells[metric], mean);
}

/* A port that gets its line rate isn't held back by much, whatever it counts. */
static bool is_unhindered(const struct row *row, enum metric_id direction)
{
    double bytes_per_s = 0;
    return row->link.bits_per_s && recent(row, direction, &bytes_per_s) &&
           bytes_per_s * 800 >= UNHINDERED * (double)row->link.bits_per_s;
}

static void find_pressure(const struct row *row, struct findings *findings)
{
    for (const struct pressure *sign = pressures; sign < pressures + LENGTH(pressures); sign++) {
        double per_s = 0;
        if (!recent(row, sign->metric, &per_s) || per_s < sign->least_per_s ||
            is_unhindered(row, sign->slowed))
            continue;
        findings_add(findings, "back_pressure", row, SEVERITY_WARNING,
                     "%s is held back: %.0f %s a second. %s.", row->subject->name, per_s,
                     sign->evidence, sign->advice);
        return;
    }
}

static int compare_loads(const void *left, const void *right)
{
    const struct load *a = left, *b = right;
    if (a->row->link.bits_per_s != b->row->link.bits_per_s)
        return a->row->link.bits_per_s < b->row->link.bits_per_s ? -1 : 1;
    return (a->percent > b->percent) - (a->percent < b->percent);
}

/* Where most rails are about as full, the host is just busy. */
static void find_full(const struct loads *loads, struct findings *findings)
{
    size_t busy = 0;
    VECTOR_EACH (load, loads)
        busy += load->percent >= BUSY;
    if (busy > 1 && 2 * busy > loads->count)
        return;
    VECTOR_EACH (load, loads)
        if (load->percent >= FULL)
            findings_add(findings, "line_rate", load->row, SEVERITY_NOTE,
                         "%s is at line rate (%.0f%%), so the link is the limit. Spread the "
                         "traffic over more ports.",
                         load->row->subject->name, load->percent);
}

/*
 * `rails` have one rate, and the least loaded comes first. Several that are low or idle have other
 * work, or none; so it must be the only low one among those in use, or the only idle one.
 */
static void find_laggard(const struct load *rails, size_t count, struct findings *findings)
{
    const struct load *middle = &rails[count / 2];
    size_t idle = 0, low = 0;
    while (rails[low].percent < middle->percent / 2)
        idle += rails[low++].percent < IDLE;
    if (count < 3 || middle->percent < LOADED || (low != 1 && low - idle != 1))
        return;
    const struct load *laggard = &rails[low - 1];
    if (count - low < 2 || (laggard->percent < IDLE && seat_compare(laggard->row, middle->row)))
        return;
    findings_add(findings, "lagging_rail", laggard->row, SEVERITY_WARNING,
                 "%s carries %.0f%% of its rate while its like carry %.0f%%. Check its errors and "
                 "back-pressure, and that the job uses it (NCCL_IB_HCA).",
                 laggard->row->subject->name, laggard->percent, middle->percent);
}

/* Its recent mean still holds the time in which it was down. */
static bool has_just_come_up(const struct monitor *monitor, const struct row *row)
{
    return row->link_wall_ns && monitor->wall_ns - row->link_wall_ns < 2 * CELL_RECENT_S * NS_PER_S;
}

void findings_of_load(const struct kin *kin, struct findings *findings)
{
    struct loads loads = {0};
    for (size_t i = 0; i < kin->count; i++) {
        struct load load = {.row = kin->rows[i]};
        find_pressure(load.row, findings);
        if (!has_just_come_up(kin->monitor, load.row) &&
            recent(load.row, METRIC_IFUTIL, &load.percent))
            VECTOR_PUSH(&loads, load);
    }
    VECTOR_SORT(&loads, compare_loads);
    find_full(&loads, findings);
    for (size_t first = 0, end = 0; first < loads.count; first = end) {
        while (end < loads.count &&
               loads.items[end].row->link.bits_per_s == loads.items[first].row->link.bits_per_s)
            end++;
        find_laggard(&loads.items[first], end - first, findings);
    }
    VECTOR_FREE(&loads);
}
