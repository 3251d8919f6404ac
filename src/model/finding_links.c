// SPDX-License-Identifier: GPL-2.0-or-later
/* Links that are down, unmanaged, slower than their like, or faster than their slot. */
#include "model/finding_rules.h"

/* How a kin, or one seat of it, stands. */
struct census {
    const struct link *usual; /* the rate that most of those that have one run at; or NULL */
    size_t up, down, at_usual;
};

static bool is_down(const struct row *row)
{
    return row->link.state == LINK_DOWN || row->link.state == LINK_GONE;
}

static uint64_t rate_of(const struct row *row)
{
    return link_is_trained(&row->link) ? row->link.bits_per_s : 0;
}

static size_t count_at_rate(const struct kin *kin, uint64_t bits_per_s, size_t enough)
{
    size_t count = 0;
    for (size_t i = 0; i < kin->count && count < enough; i++)
        count += rate_of(kin->rows[i]) == bits_per_s;
    return count;
}

/* The usual rate is the fastest that at least half of them reach. */
static struct census take_census(const struct kin *kin)
{
    struct census census = {0};
    size_t rated = 0;
    for (size_t i = 0; i < kin->count; i++) {
        census.up += kin->rows[i]->link.state == LINK_UP;
        census.down += is_down(kin->rows[i]);
        rated += rate_of(kin->rows[i]) > 0;
    }
    for (uint64_t below = UINT64_MAX; rated && 2 * census.at_usual < rated;) {
        census.usual = NULL;
        for (size_t i = 0; i < kin->count; i++) {
            const uint64_t rate = rate_of(kin->rows[i]);
            if (rate && rate < below && (!census.usual || rate > census.usual->bits_per_s))
                census.usual = &kin->rows[i]->link;
        }
        if (!census.usual)
            break;
        below = census.usual->bits_per_s;
        census.at_usual += count_at_rate(kin, below, SIZE_MAX);
    }
    return census;
}

static void find_down(const struct row *row, const struct census *seat, struct findings *findings)
{
    const char *name = row->subject->name, *why = link_explain_state(&row->link);
    if (!is_down(row))
        return;
    /* Where many in one seat have never been up, they were never cabled. */
    if (seat->up >= 2 * seat->down || (row->has_been_up && seat->up))
        findings_add(findings, "rail_down", row, SEVERITY_FAULT,
                     "%s is down while %zu like it %s up: %s.", name, seat->up,
                     seat->up > 1 ? "are" : "is", why);
    else if (row->has_been_up)
        findings_add(findings, "rail_down", row, SEVERITY_FAULT, "%s has gone down: %s.", name,
                     why);
}

static void find_unmanaged(const struct row *row, struct findings *findings)
{
    if (row->link.layer != LAYER_ETHERNET &&
        (row->link.state == LINK_INIT || row->link.state == LINK_ARMED))
        findings_add(findings, "no_subnet_manager", row, SEVERITY_FAULT, "%s is in state %s: %s.",
                     row->subject->name, link_state_names[row->link.state],
                     link_explain_state(&row->link));
}

/* A storage or management port may have the same hardware, but then it is seldom the only one. */
static bool is_slower_than_like(const struct row *row, const struct kin *kin,
                                const struct census *all, const struct kin *seat)
{
    const struct link *link = &row->link, *usual = all->usual;
    if (link->bits_per_s >= usual->bits_per_s)
        return false;
    if (link->lanes == 1 && usual->lanes > 1)
        return true;
    if (all->at_usual < 2 || !count_at_rate(seat, usual->bits_per_s, 1))
        return false;
    return (link->speed == usual->speed && link->lanes < usual->lanes) ||
           count_at_rate(kin, link->bits_per_s, 2) == 1;
}

static const char *advice_for_slow(const struct link *link, const struct link *better)
{
    if (link->layer == LAYER_ETHERNET)
        return "Check the cable, the switch port and any bond's members with 'ethtool'";
    if (link->lanes && link->lanes < better->lanes)
        return "Lanes are missing: reseat or replace the cable";
    return "Check the cable and the switch port's enabled speeds with 'ibportstate'";
}

static void find_slow(const struct row *row, const struct kin *kin, const struct census *all,
                      const struct kin *seat, struct findings *findings)
{
    const struct cell *rates = row->cells[METRIC_LINK_RATE];
    const struct link earlier = {.bits_per_s = rates ? link_rate_if_possible(rates->peak) : 0};
    char own[LINK_TEXT_SIZE], other[LINK_TEXT_SIZE];
    double load = 0;
    if (!rate_of(row))
        return;
    const bool than_like = all->usual && is_slower_than_like(row, kin, all, seat);
    if (!than_like && (double)earlier.bits_per_s <= 1.01 * (double)row->link.bits_per_s)
        return;
    const struct link *better = than_like ? all->usual : &earlier;
    const bool is_full = cell_recent(row->cells[METRIC_IFUTIL], &load) && load >= 90;
    findings_add(findings, "slow_link", row, SEVERITY_FAULT, "%s %s at %s; %s at %s. %s.",
                 row->subject->name, is_full ? "is full" : "runs",
                 link_format_rate(own, &row->link), than_like ? "its like run" : "it ran",
                 link_format_rate(other, better), advice_for_slow(&row->link, better));
}

static void find_slow_slot(const struct row *row, struct findings *findings)
{
    const struct subject *subject = row->subject;
    double slot_rate = 0;
    if (!row_latest(row, METRIC_PCIE_RATE, &slot_rate) || slot_rate >= (double)rate_of(row))
        return;
    findings_add(findings, "slow_slot", row, SEVERITY_WARNING,
                 "%s's PCIe link carries %.0f of its %.0f Gb/s. Reseat the card or move it to a "
                 "faster slot; see 'lspci -vvs %s'.",
                 subject->name, slot_rate / 1e9, (double)rate_of(row) / 1e9,
                 subject->facts[FACT_PCI] ? subject->facts[FACT_PCI] : "ADDRESS");
}

void findings_of_links(const struct kin *kin, struct findings *findings)
{
    const struct census all = take_census(kin);
    for (size_t first = 0, end = 0; first < kin->count; first = end) {
        while (end < kin->count && seat_compare(kin->rows[first], kin->rows[end]) == 0)
            end++;
        const struct kin seat = {kin->monitor, &kin->rows[first], end - first};
        const struct census seated = take_census(&seat);
        for (size_t i = 0; i < seat.count; i++) {
            find_down(seat.rows[i], &seated, findings);
            find_unmanaged(seat.rows[i], findings);
            find_slow(seat.rows[i], kin, &all, &seat, findings);
            find_slow_slot(seat.rows[i], findings);
        }
    }
}
