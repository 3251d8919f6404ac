// SPDX-License-Identifier: GPL-2.0-or-later
/* Hosts against each other: who is silent, whose links differ, and who lags behind. */
#include "model/finding.h"

#include "model/host_view.h"

#include <math.h>
#include <string.h>

enum {
    PEERS_MIN = 3
};

/* Shares: of the links' capacity, and of what the middle host moves. */
#define BUSY_SHARE 0.05
#define ALIKE_SHARE 0.25
#define STRAGGLER_SHARE 0.7
#define IDLE_SHARE 0.01

/* Both directions of all of a host's ports, in bytes a second. */
struct load {
    const struct host_view *host;
    const struct row *least; /* its port that moves least */
    double now, mean, capacity;
    double seconds, period_seconds; /* that `mean` and `now` cover */
};

struct loads {
    VECTOR_OF(struct load);
};

static void judge_presence(const struct host_view *host, struct findings *findings)
{
    const struct row *row = host->ports.items[0].row;
    const char *skew = row->subject->facts[FACT_CLOCK_SKEW];
    if (row->link.state == LINK_SILENT)
        findings_add(findings, "silent_host", row, SEVERITY_FAULT, "%s is silent: %s.", host->name,
                     row->problem ? row->problem : "no samples come from it");
    else if (skew)
        findings_add(findings, "clock_skew", row, SEVERITY_NOTE,
                     "%s's clock is %s %s. Rates are still right; check NTP there.", host->name,
                     skew + 1, *skew == '+' ? "ahead" : "behind");
}

static bool is_most(size_t count, const struct rail_view *rail)
{
    return rail->hosts >= PEERS_MIN && 2 * count > rail->hosts;
}

/* The host's own ports may have shown it already, under another rule. */
static bool is_told(const struct findings *findings, const struct row *row, const char *rule)
{
    VECTOR_EACH (finding, findings)
        if (finding->row == row && strcmp(finding->rule, rule) == 0)
            return true;
    return false;
}

static void judge_links(const struct host_view *host, struct findings *findings)
{
    VECTOR_EACH (port, &host->ports) {
        const struct row *row = port->row;
        const struct rail_view *rail = port->rail;
        if (row->link.state == LINK_UP && row->link.bits_per_s && is_most(rail->usual, rail) &&
            row->link.bits_per_s < rail->usual_bits_per_s && !is_told(findings, row, "slow_link"))
            findings_add(findings, "slow_rail", row, SEVERITY_FAULT,
                         "%s runs at %g Gb/s, and at %g Gb/s on %zu other hosts. Reseat the cable, "
                         "and check the switch port's settings.",
                         row->subject->name, (double)row->link.bits_per_s / 1e9,
                         (double)rail->usual_bits_per_s / 1e9, rail->usual);
        else if (row->link.state == LINK_DOWN && !row->has_been_up && !row->subject->named &&
                 is_most(rail->up, rail) && !is_told(findings, row, "rail_down"))
            findings_add(findings, "missing_rail", row, SEVERITY_FAULT,
                         "%s is down, and up on %zu other hosts. Check its cable and switch port.",
                         row->subject->name, rail->up);
    }
}

/* False unless the traffic of every port that is up is known. */
static bool measure(const struct monitor *monitor, const struct host_view *host, struct load *load)
{
    double least = INFINITY;
    *load = (struct load){.host = host};
    VECTOR_EACH (port, &host->ports) {
        const struct row *row = port->row;
        double rx = 0, tx = 0, rx_mean = 0, tx_mean = 0;
        if (cell_mean(row->cells[METRIC_RX_BYTES], &rx_mean) &&
            cell_mean(row->cells[METRIC_TX_BYTES], &tx_mean))
            load->mean += rx_mean + tx_mean;
        if (row->link.state != LINK_UP)
            continue;
        if (!monitor_value(monitor, row, METRIC_RX_BYTES, &rx) ||
            !monitor_value(monitor, row, METRIC_TX_BYTES, &tx))
            return false;
        load->now += rx + tx;
        load->capacity += 2 * (double)row->link.bits_per_s / 8;
        load->seconds = row->cells[METRIC_TX_BYTES]->total_seconds;
        load->period_seconds = row->seconds;
        if (rx + tx < least) {
            least = rx + tx;
            load->least = row;
        }
    }
    return load->least != NULL;
}

static int compare_now(const void *left, const void *right)
{
    const double a = ((const struct load *)left)->now, b = ((const struct load *)right)->now;
    return (a > b) - (a < b);
}

/* Hosts can only be compared while most of them do the same work. */
static bool work_alike(const struct loads *loads, const struct load *middle)
{
    size_t alike = 0;
    VECTOR_EACH (load, loads)
        alike += fabs(load->now - middle->now) <= ALIKE_SHARE * middle->now;
    return middle->capacity > 0 && middle->now >= BUSY_SHARE * middle->capacity &&
           3 * alike >= 2 * loads->count;
}

/*
 * Hosts sample up to an interval apart, so at the edge of a burst one can seem to lag. It does lag
 * only if its total has fallen behind by more than an interval's traffic.
 */
static void judge_load(const struct load *load, const struct load *middle,
                       struct findings *findings)
{
    const struct row *row = load->host->ports.items[0].row;
    if (load->now >= STRAGGLER_SHARE * middle->now ||
        (middle->mean - load->mean) * load->seconds <= middle->now * load->period_seconds)
        return;
    if (load->now < IDLE_SHARE * middle->now)
        findings_add(
            findings, "idle_host", row, SEVERITY_NOTE,
            "%s is idle while most hosts are busy. If it is in the job, look at its ranks.",
            load->host->name);
    else
        findings_add(
            findings, "straggler", row, SEVERITY_WARNING,
            "%s moves %.0f%% of what most hosts do, least on %s. Look at that link, and at "
            "the host's GPUs and PCIe.",
            load->host->name, 100 * load->now / middle->now, load->least->subject->name);
}

void findings_of_hosts(const struct monitor *monitor, struct findings *findings)
{
    struct host_views views;
    struct loads loads = {0};
    host_views_build(&views, monitor);
    VECTOR_EACH (host, &views) {
        struct load load;
        judge_presence(*host, findings);
        judge_links(*host, findings);
        if (measure(monitor, *host, &load))
            VECTOR_PUSH(&loads, load);
    }
    VECTOR_SORT(&loads, compare_now);
    if (loads.count >= PEERS_MIN && work_alike(&loads, &loads.items[loads.count / 2]))
        VECTOR_EACH (load, &loads)
            judge_load(load, &loads.items[loads.count / 2], findings);
    VECTOR_FREE(&loads);
    host_views_free(&views);
}
