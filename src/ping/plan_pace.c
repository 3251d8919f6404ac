// SPDX-License-Identifier: GPL-2.0-or-later
/* Fits a plan to the neighbour tables: this host's, and in a cluster those of its targets. */
#include "ping/plan.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

/* For the answer to a repeated ARP request, and the kernel timer's slack. */
#define ARP_GRACE_NS (200 * NS_PER_MS)

static int compare_keys(const void *left, const void *right)
{
    const struct neighbour_key *a = left, *b = right;
    if (a->interface_index != b->interface_index)
        return a->interface_index < b->interface_index ? -1 : 1;
    return memcmp(&a->address, &b->address, sizeof(a->address));
}

static bool is_probed_by(const struct ping_plan *plan, const struct ping_link *link, uint8_t family)
{
    return link->status == PING_UNTESTED &&
           hostfile_address(plan->file, link->host, link->to)->family == family;
}

/* Returns how many links have no entry yet. */
static size_t mark_entries(struct ping_plan *plan, uint8_t family, struct neighbour_keys *existing)
{
    size_t fresh = 0;
    VECTOR_SORT(existing, compare_keys);
    for (size_t i = 0; i < plan->links.count; i++) {
        if (!is_probed_by(plan, &plan->links.items[i], family))
            continue;
        const struct neighbour_key key = ping_plan_key(plan, &plan->links.items[i]);
        plan->had_entry[i] = existing->count && bsearch(&key, existing->items, existing->count,
                                                        sizeof(key), compare_keys);
        fresh += !plan->had_entry[i];
    }
    return fresh;
}

static size_t count_on_link(const struct ping_plan *plan, uint8_t family,
                            struct neighbours *neighbours, bool fresh_only)
{
    size_t count = 0;
    for (size_t i = 0; i < plan->links.count; i++) {
        const struct ping_link *link = &plan->links.items[i];
        if (!is_probed_by(plan, link, family) || (fresh_only && plan->had_entry[i]))
            continue;
        const struct neighbour_key key = ping_plan_key(plan, link);
        const struct address source = ping_plan_source(plan, link->from, &key.address);
        count += !neighbours_is_routed(neighbours, &key, &source);
    }
    return count;
}

static void note_wait(struct ping_plan *plan, const struct family_plan *family, size_t addresses,
                      int64_t wait_ns, const char *reason, const char *other_remedy)
{
    const char *name = family->family == AF_INET ? "ipv4" : "ipv6";
    const size_t size = 2 * (addresses * family->budget.cost + family->table.limit);
    const int64_t step_ns = wait_ns > 120 * NS_PER_S ? 60 * NS_PER_S : 5 * NS_PER_S;
    char duration[NUMBER_TEXT_SIZE], text[512];
    number_format_duration(duration, (wait_ns / step_ns + 1) * step_ns);
    strings_add(
        &plan->notes,
        text_format(text, sizeof(text),
                    "this will take about %s: %s, and the neighbour table holds %u. To lift "
                    "that, %ssysctl -w net.%s.neigh.default.gc_thresh2=%zu "
                    "net.%s.neigh.default.gc_thresh3=%zu",
                    duration, reason, family->table.limit, other_remedy, name, size / 2, name,
                    size));
    if (wait_ns > plan->expected_ns)
        plan->expected_ns = wait_ns;
}

static void pace_alone(struct ping_plan *plan, const struct family_plan *family,
                       struct neighbours *neighbours)
{
    const size_t room = budget_room(&family->budget, &family->table);
    const size_t needed = count_on_link(plan, family->family, neighbours, true);
    char reason[128];
    if (needed <= room)
        return;
    text_format(reason, sizeof(reason),
                "%zu addresses need an entry, which ibtop may not remove without CAP_NET_ADMIN",
                needed);
    note_wait(plan, family, needed,
              (int64_t)(needed - room) * budget_pace_ns(&family->budget, &family->table), reason,
              "run as root, or have root run ");
}

/*
 * Each ARP request also makes an entry on the host that answers, which no ibtop removes. Taking
 * the targets to be set up like this host, the senders together get half of each table.
 */
static void pace_for_targets(struct ping_plan *plan, const struct family_plan *family,
                             struct neighbours *neighbours)
{
    const size_t incoming = count_on_link(plan, family->family, neighbours, false) *
                            (plan->options->senders - 1) / plan->file->names.count;
    const size_t share = family->budget.ceiling / family->budget.cost / 2;
    char reason[128];
    if (incoming <= share)
        return;
    const int64_t wait_ns = (int64_t)incoming * 2 * budget_pace_ns(&family->budget, &family->table);
    if (wait_ns / (int64_t)plan->links.count <= plan->link_gap_ns)
        return;
    plan->link_gap_ns = wait_ns / (int64_t)plan->links.count;
    text_format(reason, sizeof(reason), "each host will be probed from %zu addresses", incoming);
    note_wait(plan, family, 2 * incoming, wait_ns, reason, "run on every host: ");
}

static bool pace_family(struct ping_plan *plan, struct family_plan *family,
                        struct neighbours *neighbours, struct error *error)
{
    struct neighbour_keys existing = {0};
    uint32_t permanent = 0;
    const bool known =
        neighbours_list(neighbours, family->family, &existing, &permanent) &&
        neighbours_read_table(neighbours, family->family, family->interface_index, &family->table);
    const size_t fresh = mark_entries(plan, family->family, &existing);
    VECTOR_FREE(&existing);
    if (!known)
        return error_set(error, "can't read the neighbour table, so probes might fill it; allow "
                                "netlink sockets here ('ip ntable' must work)");
    family->budget = budget_new(family->family, &family->table, permanent);
    if (family->table.retransmit_ns + ARP_GRACE_NS > plan->first_wait_ns)
        plan->first_wait_ns = family->table.retransmit_ns + ARP_GRACE_NS;
    const bool fits = fresh <= budget_room(&family->budget, &family->table);
    plan->fits &= fits;
    if (plan->options->senders > 1)
        pace_for_targets(plan, family, neighbours);
    if (!fits && !plan->may_remove && !plan->expected_ns)
        pace_alone(plan, family, neighbours);
    return true;
}

bool ping_plan_pace(struct ping_plan *plan, struct error *error)
{
    const struct ping_options *options = plan->options;
    struct neighbours *neighbours = neighbours_open(error);
    bool good = neighbours != NULL;
    plan->had_entry = memory_new(plan->links.count, sizeof(*plan->had_entry));
    plan->may_remove = good && neighbours_may_remove(neighbours);
    plan->fits = true;
    plan->first_wait_ns = options->timeout_ns;
    if (options->senders)
        plan->link_gap_ns = (int64_t)(options->senders * NS_PER_S / options->arp_rate);
    for (size_t i = 0; good && i < FAMILY_COUNT; i++)
        good =
            !plan->families[i].family || pace_family(plan, &plan->families[i], neighbours, error);
    plan->delay_ns =
        plan->link_gap_ns * (plan->pairing.own_row + 1) / (int64_t)(plan->file->names.count + 1);
    neighbours_close(neighbours);
    return good;
}
