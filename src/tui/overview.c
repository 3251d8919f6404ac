// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/overview.h"

#include "base/clock.h"

#include <math.h>

enum {
    ROWS_IN_A_STEP = 2048
};

static const struct gist nothing_known = {NAN, NAN, NAN, NAN, NAN, NAN, NAN, .mark = 0};

double overview_sum(double sum, double value)
{
    return isnan(sum) ? value : isnan(value) ? sum : sum + value;
}

bool overview_is_port(const struct row *row)
{
    return row->subject->kind != SUBJECT_GPU && !row_is_retired(row);
}

double overview_growth(const struct cell *cell)
{
    return cell && cell->total_seconds > 0 ? cell->total : NAN;
}

double overview_value(const struct overview *overview, const struct row *row, enum metric_id metric)
{
    double value = 0;
    if (row->period < overview->late_before || !row_latest(row, metric, &value))
        return NAN;
    /* Health counters have a slower pace of their own, in a fabric above all. */
    const bool keeps_pace = metrics[metric].group <= GROUP_BURST;
    return keeps_pace && row->cells[metric]->period < overview->late_before ? NAN : value;
}

/* A value may miss one period, as a host's does now and then, or all those of two seconds. */
static uint64_t find_late_before(const struct monitor *monitor, const struct trend *trend)
{
    const int64_t latest_ns = trend_time_ns(trend, 0), earlier_ns = trend_time_ns(trend, 1);
    const int64_t period_ns =
        earlier_ns && latest_ns > earlier_ns ? latest_ns - earlier_ns : NS_PER_S;
    const uint64_t periods = 1 + (uint64_t)(3 * NS_PER_S / 2 / period_ns);
    return monitor->period > periods ? monitor->period - periods : 0;
}

static void add_cells(struct overview *overview, const struct row *row, struct gist *gist)
{
    for (size_t i = 0; i < row->present.count; i++) {
        const enum metric_id metric = row->present.ids[i];
        const struct cell *cell = row->cells[metric];
        double total = 0;
        overview->draft.has_metric[metric] |= cell->status != VALUE_MISSING;
        gist->has_stuck |= cell->status == VALUE_STUCK;
        /* A flap is counted under its cause too. */
        if (metrics[metric].group != GROUP_ERRORS || metric == METRIC_LINK_FLAPS)
            continue;
        gist->new_errors = overview_sum(gist->new_errors, overview_growth(cell));
        if (cell->status == VALUE_KNOWN && !gist->is_late)
            gist->error_rate = overview_sum(gist->error_rate, cell->value);
        if (row_counter(row, metric, &total) || cell->status == VALUE_STUCK)
            gist->errors = overview_sum(gist->errors, total);
    }
}

static void count_row(struct census *census, const struct row *row, const struct gist *gist)
{
    const enum subject_kind kind = row->subject->kind;
    const enum link_state state = row->link.state;
    census->has_gpus |= kind == SUBJECT_GPU;
    if (!overview_is_port(row))
        return;
    census->has_states |= state != LINK_UNKNOWN;
    census->has_links |= kind == SUBJECT_LINK;
    census->has_ports |= kind == SUBJECT_PORT;
    census->has_hosts |= kind == SUBJECT_PORT && row->subject->facts[FACT_HOST];
    census->ports++;
    census->up += state == LINK_UP;
    census->unmeasured +=
        (state >= LINK_UP || state == LINK_UNKNOWN) && (isnan(gist->rx) || isnan(gist->tx));
    census->rx = overview_sum(census->rx, gist->rx);
    census->tx = overview_sum(census->tx, gist->tx);
}

static void add_row(struct overview *overview, const struct row *row)
{
    struct gist *gist = &overview->gists.items[row->index];
    const uint8_t mark = gist->mark;
    *gist = nothing_known;
    gist->use = overview_value(overview, row,
                               row->subject->kind == SUBJECT_GPU ? METRIC_GPU_UTIL : METRIC_IFUTIL);
    gist->rx = overview_value(overview, row, METRIC_RX_BYTES);
    gist->tx = overview_value(overview, row, METRIC_TX_BYTES);
    gist->wait = overview_value(overview, row, METRIC_XMIT_WAIT);
    gist->is_late = row->period < overview->late_before;
    gist->mark = mark;
    add_cells(overview, row, gist);
    count_row(&overview->draft, row, gist);
}

static void add_findings(struct overview *overview, const struct monitor *monitor)
{
    finding_tracker_update(&overview->findings, monitor);
    VECTOR_EACH (gist, &overview->gists)
        gist->mark = 0;
    VECTOR_EACH (finding, &overview->findings.current) {
        struct gist *gist = &overview->gists.items[finding->row->index];
        if (!gist->mark)
            gist->mark = (uint8_t)(1 + finding->severity);
    }
}

void overview_cover(struct overview *overview, const struct monitor *monitor)
{
    while (overview->gists.count < monitor->rows.count)
        VECTOR_PUSH(&overview->gists, nothing_known);
}

void overview_update(struct overview *overview, const struct monitor *monitor,
                     const struct trend *trend)
{
    /* New rows change the order of all. */
    if (!overview->is_updating || overview->rows != monitor->rows.count) {
        overview_cover(overview, monitor);
        overview->draft = (struct census){.rx = NAN, .tx = NAN};
        overview->late_before = find_late_before(monitor, trend);
        overview->rows = monitor->rows.count;
        overview->done = 0;
    }
    overview->is_updating = overview->done < overview->rows;
    for (size_t i = 0; i < ROWS_IN_A_STEP && overview->done < overview->rows; i++)
        add_row(overview, monitor->rows.items[overview->done++]);
    if (overview->is_updating)
        return;
    add_findings(overview, monitor);
    overview->census = overview->draft;
}

void overview_free(struct overview *overview)
{
    VECTOR_FREE(&overview->gists);
    finding_tracker_free(&overview->findings);
}
