// SPDX-License-Identifier: GPL-2.0-or-later
/* The rules about one link of a fabric. */
#include "model/finding_fabric.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/finding_rules.h"

/* Long enough to span several sweeps of the error counters. */
enum {
    REMEMBERED_S = 60
};

#define RESEAT "Reseat or replace the cable."

/*
 * Worst first. Left out: relay errors and dropped VL15 packets, which multicast and discovery cause
 * on a healthy fabric.
 */
static const struct error_rule {
    enum metric_id metric;
    enum severity severity;
    const char *advice;
} error_rules[] = {
    {METRIC_LINK_DOWNED, SEVERITY_FAULT, RESEAT},
    {METRIC_LINK_RECOVERIES, SEVERITY_FAULT, RESEAT},
    {METRIC_LINK_INTEGRITY_ERRORS, SEVERITY_FAULT, RESEAT},
    {METRIC_RCV_ERRORS, SEVERITY_FAULT, RESEAT},
    {METRIC_BUFFER_OVERRUNS, SEVERITY_FAULT, RESEAT},
    {METRIC_SYMBOL_ERRORS, SEVERITY_WARNING, RESEAT},
    {METRIC_XMIT_DISCARDS, SEVERITY_WARNING, "Look for congestion or a dead port beyond it."},
    {METRIC_XMIT_CONSTRAINT_ERRORS, SEVERITY_WARNING, "Check the partitions."},
    {METRIC_RCV_CONSTRAINT_ERRORS, SEVERITY_WARNING, "Check the partitions."},
    {METRIC_REMOTE_PHYSICAL_ERRORS, SEVERITY_NOTE, "The bad cable is on another link."},
};

const char *fabric_link_label(char out[LINK_LABEL_SIZE], const struct row *row)
{
    const struct subject *subject = row->subject;
    if (!subject->facts[FACT_PEER_NODE])
        return text_copy(out, LINK_LABEL_SIZE, subject->name);
    return text_format(out, LINK_LABEL_SIZE, "%s (to %s:%s)", subject->name,
                       subject->facts[FACT_PEER_NODE], subject_fact(subject, FACT_PEER_PORT));
}

static void judge_errors(const struct monitor *monitor, const struct row *row,
                         struct findings *findings)
{
    enum {
        MOST_NAMED = 3
    };
    const struct error_rule *worst = NULL;
    struct buffer evidence = {0};
    size_t named = 0;
    if (!row->errors_wall_ns)
        return;
    for (const struct error_rule *rule = error_rules; rule < error_rules + LENGTH(error_rules);
         rule++) {
        if (!grew_within(monitor, row, rule->metric, REMEMBERED_S))
            continue;
        worst = worst ? worst : rule;
        if (named++ < MOST_NAMED)
            buffer_format(&evidence, "%s%s +%.0f", evidence.length ? ", " : "",
                          metrics[rule->metric].name, row->cells[rule->metric]->total);
    }
    char label[LINK_LABEL_SIZE];
    if (worst)
        findings_add(findings, "rising_errors", row, worst->severity,
                     "%s has rising errors: %s in this run. %s", fabric_link_label(label, row),
                     buffer_text(&evidence), worst->advice);
    buffer_free(&evidence);
}

static void judge_state(const struct monitor *monitor, const struct row *row,
                        struct findings *findings)
{
    char label[LINK_LABEL_SIZE];
    const enum link_state state = row->link.state;
    /* Zeroing the totals also dismisses a link that was taken away on purpose. */
    if ((state == LINK_DOWN || state == LINK_GONE) && row->link_wall_ns)
        findings_add(findings, "link_gone", row, SEVERITY_FAULT, "%s went away: %s",
                     fabric_link_label(label, row),
                     state == LINK_DOWN
                         ? "its port is down. Check the cable, and that both ends have power."
                         : "it can't be reached, or was cabled anew. Check its switch.");
    else if (state == LINK_SILENT)
        findings_add(findings, "silent_node", row, SEVERITY_WARNING,
                     "%s is silent: one of its ends doesn't answer. Check that both are running, "
                     "and the subnet manager with 'sminfo'.",
                     fabric_link_label(label, row));
    else if (state == LINK_INIT || state == LINK_ARMED)
        findings_add(
            findings, "link_inactive", row, SEVERITY_WARNING,
            "%s has trained, but no subnet manager has brought it up. Check with 'sminfo'.",
            fabric_link_label(label, row));
    else if (row->link_drops && monitor->wall_ns - row->link_wall_ns < REMEMBERED_S * NS_PER_S)
        findings_add(findings, "link_flapped", row, SEVERITY_WARNING,
                     "%s went away and came back (%llu in this run). If no host rebooted, reseat "
                     "or replace the cable.",
                     fabric_link_label(label, row), (unsigned long long)row->link_drops);
}

void findings_of_fabric(const struct monitor *monitor, struct findings *findings)
{
    struct hubs *hubs = hubs_new();
    VECTOR_EACH (row, &monitor->rows) {
        if ((*row)->subject->kind != SUBJECT_LINK || row_is_retired(*row))
            continue;
        judge_state(monitor, *row, findings);
        judge_errors(monitor, *row, findings);
        hubs_add_link(hubs, *row);
    }
    hubs_finish(hubs, findings);
}
