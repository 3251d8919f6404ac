// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/cause.h"

#include "base/text.h"

#include <errno.h>
#include <string.h>

const char *const cause_kind_names[CAUSE_KIND_COUNT] = {"local_port", "rail",      "between_rails",
                                                        "host",       "host_rail", "links"};

enum {
    KIND_SHIFT = 56,
    OWNER_SHIFT = 8
};

/* What the tally says once it is summed. */
struct overview {
    const struct ping_tally *tally;
    size_t rails;
    bool rail_is_dead[HOSTFILE_RAIL_MAX];
    bool rails_are_apart; /* no link between two rails works */
    bool *host_is_dead;
    size_t targets; /* hosts that were probed */
};

static bool is_dead(const struct link_counts *counts)
{
    return counts->of[PING_FAILED] && !counts->of[PING_OK];
}

/* Whether nothing works among some targets, and that on at least `least` of them. */
static bool are_dead(const struct link_counts *first, size_t count, size_t stride, size_t least)
{
    size_t dead = 0;
    for (size_t i = 0; i < count; i++) {
        if (first[i * stride].of[PING_OK])
            return false;
        dead += is_dead(&first[i * stride]);
    }
    return dead >= least;
}

static struct overview make_overview(const struct ping_tally *tally)
{
    const size_t hosts = tally->file->names.count, rails = tally->file->rail_count;
    struct overview overview = {.tally = tally, .rails = rails, .rails_are_apart = true};
    overview.host_is_dead = memory_new(hosts, sizeof(bool));
    for (size_t host = 0; host < hosts; host++) {
        const struct link_counts *row = &tally->by_target[host * rails];
        uint32_t tested = 0;
        for (size_t rail = 0; rail < rails; rail++)
            tested += link_counts_tested(&row[rail]);
        overview.targets += tested > 0;
        overview.host_is_dead[host] = are_dead(row, rails, 1, rails > 1 ? 2 : 1);
    }
    for (size_t to = 0; to < rails; to++) {
        overview.rail_is_dead[to] = are_dead(&tally->by_target[to], hosts, rails, 2);
        for (size_t from = 0; from < rails; from++)
            overview.rails_are_apart &= from == to || !tally->by_rails[from][to].of[PING_OK];
    }
    return overview;
}

static uint64_t key_of(enum cause_kind kind, size_t owner, size_t rail)
{
    return (uint64_t)kind << KIND_SHIFT | (uint64_t)owner << OWNER_SHIFT | rail;
}

static uint64_t blame_target(const struct overview *overview, size_t host, size_t rail)
{
    return overview->host_is_dead[host] ? key_of(CAUSE_HOST, host, 0)
                                        : key_of(CAUSE_HOST_RAIL, host, rail);
}

static uint64_t classify(const struct overview *overview, const struct fault *fault)
{
    const struct ping_tally *tally = overview->tally;
    const int32_t row = tally->senders.items[fault->sender].own_row;
    const size_t rails = overview->rails;
    const bool port_is_dead = is_dead(&tally->by_port[fault->sender * rails + fault->from]);
    const bool port_is_blamed =
        port_is_dead &&
        (fault->cause || (overview->targets > 1 && !overview->rail_is_dead[fault->from]));
    /* A port that neither reaches others nor is reached by them is one fault, not two. */
    if (port_is_blamed && tally->senders.count > 1 && row != NO_ROW &&
        !overview->rail_is_dead[fault->from] &&
        is_dead(&tally->by_target[(size_t)row * rails + fault->from]))
        return blame_target(overview, (size_t)row, fault->from);
    if (port_is_blamed)
        return key_of(CAUSE_LOCAL_PORT, fault->sender, fault->from);
    if (overview->rail_is_dead[fault->to])
        return key_of(CAUSE_RAIL, 0, fault->to);
    if (port_is_dead && overview->rail_is_dead[fault->from])
        return key_of(CAUSE_RAIL, 0, fault->from);
    if (fault->from != fault->to && is_dead(&tally->by_rails[fault->from][fault->to]) &&
        tally->by_rails[fault->to][fault->to].of[PING_OK] + (overview->targets > 1))
        return overview->rails_are_apart ? key_of(CAUSE_BETWEEN_RAILS, 0, 0)
                                         : key_of(CAUSE_BETWEEN_RAILS, fault->from + 1U, fault->to);
    if (is_dead(&tally->by_target[fault->host * rails + fault->to]))
        return blame_target(overview, fault->host, fault->to);
    return key_of(CAUSE_LINKS, 0, 0);
}

static int compare_faults(const void *left, const void *right)
{
    const struct fault *a = left, *b = right;
    const uint64_t places[][2] = {{a->key, b->key},
                                  {a->sender, b->sender},
                                  {a->host, b->host},
                                  {a->from, b->from},
                                  {a->to, b->to}};
    for (size_t i = 0; i < LENGTH(places); i++)
        if (places[i][0] != places[i][1])
            return places[i][0] < places[i][1] ? -1 : 1;
    return 0;
}

static void name_local_port(struct cause *cause, const struct sender *sender, size_t rail)
{
    const char *interface = sender->rails[rail].facts[RAIL_INTERFACE];
    cause->host = sender->name;
    text_format(cause->subject, sizeof(cause->subject), "%s local port of rail %zu%s%s%s",
                sender->name, rail, *interface ? " (" : "", interface, *interface ? ")" : "");
    cause->advice =
        *interface ? "check its cable and switch port, and this host's routes and firewall"
                   : "give its interface an address, or name the rails to test with -I";
}

static void name_cause(struct cause *cause, const struct ping_tally *tally, uint64_t key)
{
    const size_t owner = (uint32_t)(key >> OWNER_SHIFT), rail = (uint8_t)key;
    cause->kind = (enum cause_kind)(key >> KIND_SHIFT);
    cause->rail = cause->kind == CAUSE_HOST || cause->kind == CAUSE_LINKS ||
                          cause->kind == CAUSE_BETWEEN_RAILS
                      ? -1
                      : (int)rail;
    if (cause->kind == CAUSE_LOCAL_PORT) {
        name_local_port(cause, &tally->senders.items[owner], rail);
    } else if (cause->kind == CAUSE_RAIL) {
        text_format(cause->subject, sizeof(cause->subject), "whole rail %zu", rail);
        cause->advice = tally->senders.count > 1
                            ? "check the rail's switches, its subnet manager or VLAN"
                            : "check the rail's switches, and this host's port on it";
    } else if (cause->kind == CAUSE_BETWEEN_RAILS) {
        if (owner)
            text_format(cause->subject, sizeof(cause->subject), "rail %zu to rail %zu", owner - 1,
                        rail);
        else
            text_copy(cause->subject, sizeof(cause->subject), "between any two rails");
        cause->advice = "check the routes between rails and rp_filter; where rails are apart by "
                        "design, leave out --fullmesh";
    } else if (cause->kind == CAUSE_HOST) {
        cause->host = tally->file->names.items[owner];
        text_format(cause->subject, sizeof(cause->subject), "host %s", cause->host);
        cause->advice = "check that it is up, with its interfaces set up and ICMP allowed";
    } else if (cause->kind == CAUSE_HOST_RAIL) {
        cause->host = tally->file->names.items[owner];
        text_format(cause->subject, sizeof(cause->subject), "%s rail %zu", cause->host, rail);
        cause->advice = "check that port's cable, address and switch port";
    } else {
        text_copy(cause->subject, sizeof(cause->subject), "single links");
        cause->advice = "both ends reach others: repeat with -c 100, and check the spine";
    }
}

static void describe_loss(struct cause *cause)
{
    const int local = cause->faults[0].cause;
    double loss = 0;
    for (size_t i = 0; i < cause->fault_count; i++)
        loss += cause->faults[i].loss_percent;
    text_format(cause->found, sizeof(cause->found), "%zu link%s failed, %.4g%% loss%s%s",
                cause->fault_count, cause->fault_count == 1 ? "" : "s",
                loss / (double)cause->fault_count, local ? ": " : "", ping_cause_text(local));
}

const char *ping_cause_text(int cause)
{
    switch (cause) {
    case 0:
        return "";
    case ENODEV:
        return "no local interface is on this rail";
    case ENETDOWN:
        return "the local interface is down";
    case ENOLINK:
        return "the local interface has no carrier";
    case EADDRNOTAVAIL:
        return "the local interface has no usable address of that family";
    case EPERM:
        return "the local firewall forbids it";
    case ENOBUFS:
        return "the sender's buffers or neighbour table had no room";
    default:
        return strerror(cause);
    }
}

void causes_find(struct ping_tally *tally, struct causes *causes)
{
    const struct overview overview = make_overview(tally);
    VECTOR_EACH (fault, &tally->faults)
        fault->key = classify(&overview, fault);
    free(overview.host_is_dead);
    VECTOR_SORT(&tally->faults, compare_faults);
    for (size_t first = 0, end = 0; first < tally->faults.count; first = end) {
        const struct fault *faults = tally->faults.items;
        while (end < tally->faults.count && faults[end].key == faults[first].key)
            end++;
        struct cause cause = {.faults = &faults[first], .fault_count = end - first};
        name_cause(&cause, tally, faults[first].key);
        describe_loss(&cause);
        VECTOR_PUSH(causes, cause);
    }
}
