// SPDX-License-Identifier: GPL-2.0-or-later
/* Error counters that grow, and links that flap. Old counts say nothing of now. */
#include "model/finding_rules.h"

#include "base/clock.h"

#include <math.h>

enum {
    ERRORS_HOLD_S = 30,
    FLAP_HOLD_S = 60,
    MOST_NAMED = 3
};

static const char bad_cable[] = "Reseat, clean or replace the cable",
                  bad_partition[] = "Check the partition keys",
                  lossy_path[] = "Packets are lost or late: check the path's errors, and PFC";

/* The gravest first. A healthy network has a few of the `routine` ones. */
static const struct error_kind {
    enum metric_id metric;
    bool routine;
    const char *advice;
} kinds[] = {
    {METRIC_SYMBOL_ERRORS, false, bad_cable},
    {METRIC_LINK_RECOVERIES, false, bad_cable},
    {METRIC_LINK_INTEGRITY_ERRORS, false, bad_cable},
    {METRIC_RCV_ERRORS, false, bad_cable},
    {METRIC_BUFFER_OVERRUNS, false, bad_cable},
    {METRIC_REMOTE_PHYSICAL_ERRORS, false, "A link upstream is bad: find it with 'ibtop --fabric'"},
    {METRIC_XMIT_DISCARDS, false, "Look for a stalled link with 'ibtop --fabric'"},
    {METRIC_XMIT_CONSTRAINT_ERRORS, false, bad_partition},
    {METRIC_RCV_CONSTRAINT_ERRORS, false, bad_partition},
    {METRIC_TIMEOUTS, true, lossy_path},
    {METRIC_OUT_OF_SEQUENCE, true, lossy_path},
    {METRIC_RETRANSMITS, true, lossy_path},
    {METRIC_DISCARDS, true, "Check PFC, and that receivers post enough buffers"},
};

/* At least one a second, and one for each million packets. */
static bool is_beyond_routine(const struct row *row, enum metric_id metric)
{
    double per_s = 0, received = 0, sent = 0;
    cell_recent(row->cells[METRIC_RX_PACKETS], &received);
    cell_recent(row->cells[METRIC_TX_PACKETS], &sent);
    return cell_recent(row->cells[metric], &per_s) && per_s >= fmax(1, fmax(received, sent) / 1e6);
}

static void find_rising(const struct monitor *monitor, const struct row *row,
                        struct findings *findings)
{
    struct buffer evidence = {0};
    const char *advice = NULL;
    size_t named = 0;
    for (const struct error_kind *kind = kinds; kind < kinds + LENGTH(kinds); kind++) {
        if (!grew_within(monitor, row, kind->metric, ERRORS_HOLD_S) ||
            (kind->routine && !is_beyond_routine(row, kind->metric)) || named == MOST_NAMED)
            continue;
        buffer_format(&evidence, "%s%s +%.0f", named++ ? ", " : "", metrics[kind->metric].name,
                      row->cells[kind->metric]->total);
        advice = advice ? advice : kind->advice;
    }
    if (advice)
        findings_add(findings, "rising_errors", row, SEVERITY_WARNING,
                     "%s has rising errors: %s. %s.", row->subject->name, buffer_text(&evidence),
                     advice);
    buffer_free(&evidence);
}

static void find_flap(const struct monitor *monitor, const struct row *row,
                      struct findings *findings)
{
    static const enum metric_id counters[] = {METRIC_LINK_FLAPS, METRIC_LINK_DOWNED};
    bool lately = row->link_drops && monitor->wall_ns - row->link_wall_ns < FLAP_HOLD_S * NS_PER_S;
    double times = (double)row->link_drops;
    for (size_t i = 0; i < LENGTH(counters); i++) {
        lately |= grew_within(monitor, row, counters[i], FLAP_HOLD_S);
        times = fmax(times, row->cells[counters[i]] ? row->cells[counters[i]]->total : 0);
    }
    /* One that went down once and stayed there hasn't flapped. */
    if (lately && (row->link.state == LINK_UP || times > 1.5))
        findings_add(findings, "flap", row, SEVERITY_WARNING,
                     "%s has flapped: its link went down %.0f time%s. Reseat or replace the cable, "
                     "and see the switch's log.",
                     row->subject->name, times, times > 1.5 ? "s" : "");
}

void findings_of_errors(const struct monitor *monitor, const struct row *row,
                        struct findings *findings)
{
    find_rising(monitor, row, findings);
    find_flap(monitor, row, findings);
}
