// SPDX-License-Identifier: GPL-2.0-or-later
/* Ports: state, subnet manager, rate, errors, MTU and count. */
#include "check/port_use.h"

#include "model/link.h"

#include <inttypes.h>
#include <math.h>

static bool is_infiniband(const struct part *port)
{
    return part_is(port, TRAIT_LAYER, link_layer_names[LAYER_INFINIBAND]);
}

static bool is_in_state(const struct part *port, enum link_state state)
{
    return part_is(port, TRAIT_STATE, link_state_names[state]);
}

static bool is_trained(const struct part *port)
{
    return port_is_up(port) || is_in_state(port, LINK_INIT) || is_in_state(port, LINK_ARMED);
}

/* One of infiniband-diags' commands, aimed at the port. */
static const char *aim(struct judge *judge, const struct part *port, const char *tool)
{
    return judge_say(judge, "%s -C %s -P %" PRIu64, tool,
                     judge_quote_trait(judge, port, TRAIT_DEVICE), part_number(port, TRAIT_NUMBER));
}

static const char *fix_link(struct judge *judge, const struct part *port)
{
    const uint64_t number = part_number(port, TRAIT_NUMBER);
    const char *netdev = judge_quote_trait(judge, port, TRAIT_NETDEV);
    if (!is_infiniband(port) && !*part_text(port, TRAIT_NETDEV))
        return judge_say(judge, "rdma link show %s/%" PRIu64 "  # and check the cable",
                         judge_quote_trait(judge, port, TRAIT_DEVICE), number);
    if (!is_infiniband(port))
        return judge_say(judge, "ip link set %s up; ethtool %s  # check the cable and the switch",
                         netdev, netdev);
    return judge_say(
        judge, "%s -D 0 %" PRIu64 " %s  # after reseating or replacing the cable",
        aim(judge, port, "ibportstate"), number,
        part_is(port, TRAIT_PHYSICAL, link_physical_names[PHYSICAL_DISABLED]) ? "enable" : "reset");
}

static const char *fix_manager(struct judge *judge, const struct part *port)
{
    return judge_say(judge, "%s  # if none answers, start opensm or the switch's own",
                     aim(judge, port, "sminfo"));
}

/* It is a fault after all if the port is up on most other hosts. */
static void judge_spare(struct judge *judge, const struct part *port)
{
    struct report *report = judge->report;
    judge->report = judge->undecided ? judge->undecided : report;
    if (judge_needs(judge, port, TRAIT_HAS_CARRIED))
        report_add(judge->report, judge->host,
                   &(struct result){RESULT_PASS, judge->rule->name, judge->subject,
                                    "down, and has never carried traffic", "up, or unused",
                                    judge->undecided ? fix_link(judge, port) : NULL});
    judge->report = report;
}

static void check_state(struct judge *judge, const struct part *port)
{
    const enum port_use use = port_use(judge, port);
    const enum result_status bad = use == USE_JOBS ? RESULT_FAIL : RESULT_WARN;
    const char *state = part_text(port, TRAIT_STATE);
    if (use == USE_IDLE || !judge_needs(judge, port, TRAIT_STATE))
        return;
    if (use == USE_SPARE)
        judge_spare(judge, port);
    else if (port_is_up(port))
        judge_add(judge, RESULT_PASS, use == USE_JOBS ? "up" : "up (not a port for jobs)", "up",
                  NULL);
    else if (is_trained(port))
        judge_add(judge, bad, state, "up", fix_manager(judge, port));
    else
        judge_add(judge, bad,
                  judge_say(judge, "%s (%s)%s", state, part_text(port, TRAIT_PHYSICAL),
                            part_number(port, TRAIT_HAS_CARRIED) ? " after carrying traffic" : ""),
                  "up", fix_link(judge, port));
}

static void check_manager(struct judge *judge, const struct part *port)
{
    const enum port_use use = port_use(judge, port);
    if (use == USE_IDLE || !is_infiniband(port) || !is_trained(port) ||
        (port_is_up(port) && !judge_needs(judge, port, TRAIT_SM_LID)))
        return;
    const bool managed = port_is_up(port) && part_number(port, TRAIT_SM_LID);
    judge_add(judge, pass_or(managed, use == USE_JOBS ? RESULT_FAIL : RESULT_WARN),
              managed ? judge_say(judge, "at LID %s", part_text(port, TRAIT_SM_LID))
                      : "no subnet manager has set the port up",
              "a subnet manager", fix_manager(judge, port));
}

/* The same model on the same subnet; an InfiniBand port of no known model is like any other. */
static bool are_alike(const struct part *port, const struct part *other)
{
    static const enum trait same[] = {TRAIT_LAYER, TRAIT_DRIVER, TRAIT_MODEL, TRAIT_SM_LID};
    for (size_t i = 0; i < LENGTH(same); i++)
        if (part_knows(port, same[i]) && !part_is(other, same[i], part_text(port, same[i])))
            return false;
    return other != port && port_is_up(other) &&
           (is_infiniband(port) || part_knows(port, TRAIT_MODEL));
}

/* The slowest of its like that are faster, if at least half of its like are. */
static const struct part *find_better(const struct judge *judge, const struct part *port,
                                      size_t *alike)
{
    const struct part *better = NULL;
    const uint64_t own = part_number(port, TRAIT_RATE);
    size_t faster = 0;
    VECTOR_EACH (other, &judge->inventory->parts[PART_PORT]) {
        if (!part_is(*other, TRAIT_ROLE, "real") || !are_alike(port, *other))
            continue;
        const uint64_t rate = part_number(*other, TRAIT_RATE);
        ++*alike;
        faster += rate > own;
        if (rate > own && (!better || rate < part_number(better, TRAIT_RATE)))
            better = *other;
    }
    return 2 * faster >= *alike ? better : NULL;
}

static void judge_rate_by_like(struct judge *judge, const struct part *port)
{
    size_t alike = 0;
    const struct part *better = find_better(judge, port, &alike);
    const char *found = part_text(port, TRAIT_RATE_TEXT);
    const uint64_t lanes = part_number(port, TRAIT_LANES);
    if (better)
        /* A split cable gives half the lanes on purpose; fewer than that is a fault. */
        judge_add(
            judge,
            lanes && 2 * lanes < part_number(better, TRAIT_LANES) && part_serves_jobs(judge, port)
                ? RESULT_FAIL
                : RESULT_WARN,
            found, judge_say(judge, "%s, as its like have", part_text(better, TRAIT_RATE_TEXT)),
            fix_link(judge, port));
    else if (!alike && lanes && lanes < 4)
        judge_add(judge, RESULT_SKIP, judge_say(judge, "%s, which can be its full width", found),
                  NULL, "needs a like port to compare with, or rate under [ports]");
    else
        judge_add(judge, RESULT_PASS, found, "no less than its like", NULL);
}

/* FDR is sold as 56 Gb/s and QDR as 40, though they carry less. */
static bool meets_rate(const struct part *port, uint32_t wanted_mbits)
{
    enum {
        FDR_LANE_MBITS = 14000
    };
    const double rate = (double)part_number(port, TRAIT_RATE);
    const uint64_t lanes = part_number(port, TRAIT_LANES);
    const double lane = lanes ? rate / (double)lanes : INFINITY;
    const double signalled = lane <= 8000            ? rate * 1.25
                             : lane < FDR_LANE_MBITS ? rate * 1.03125
                                                     : rate;
    return signalled >= wanted_mbits;
}

static void check_rate(struct judge *judge, const struct part *port)
{
    const uint32_t wanted = judge->site->values[SITE_RATE];
    if (port_use(judge, port) > USE_OTHER || !is_trained(port) ||
        !judge_needs(judge, port, TRAIT_RATE))
        return;
    if (judge->site->has[SITE_RATE] && part_serves_jobs(judge, port))
        judge_add(judge, pass_or(meets_rate(port, wanted), RESULT_FAIL),
                  part_text(port, TRAIT_RATE_TEXT), judge_say(judge, "%gG", wanted / 1000.0),
                  fix_link(judge, port));
    else
        judge_rate_by_like(judge, port);
}

/* They count from the last reset, and a link that trains makes a few. */
static const struct {
    uint64_t usual, stuck;
} error_limits[TRAIT_COUNT] = {
    [TRAIT_SYMBOL_ERRORS] = {10, UINT16_MAX},  [TRAIT_LINK_RECOVERIES] = {10, UINT8_MAX},
    [TRAIT_LINK_DOWNS] = {10, UINT8_MAX},      [TRAIT_RECEIVE_ERRORS] = {10, UINT16_MAX},
    [TRAIT_REMOTE_ERRORS] = {100, UINT16_MAX}, [TRAIT_SEND_DISCARDS] = {100, UINT16_MAX},
    [TRAIT_INTEGRITY_ERRORS] = {10, 15},       [TRAIT_OVERRUNS] = {10, 15},
};

static void check_errors(struct judge *judge, const struct part *port)
{
    struct buffer found = {0};
    enum trait unread = TRAIT_COUNT;
    if (port_use(judge, port) > USE_OTHER || !is_trained(port))
        return;
    for (enum trait trait = TRAIT_LAST_ERROR; trait >= TRAIT_FIRST_ERROR; trait--)
        unread = part_knows(port, trait) ? unread : trait;
    for (enum trait trait = TRAIT_FIRST_ERROR; trait <= TRAIT_LAST_ERROR; trait++) {
        const uint64_t count = part_number(port, trait);
        if (count > error_limits[trait].usual)
            buffer_format(&found, "%s%s %" PRIu64 "%s", found.length ? ", " : "",
                          trait_specs[trait].name, count,
                          count == error_limits[trait].stuck ? " (stuck: it hides new ones)" : "");
    }
    if (found.length)
        judge_add(judge, RESULT_WARN, buffer_text(&found), "few or none",
                  is_infiniband(port)
                      ? judge_say(judge, "%s -R  # clears them; if they return, replace the cable",
                                  aim(judge, port, "perfquery"))
                      : judge_say(judge,
                                  "ibtop --show errors %s  # if they rise, replace the cable",
                                  judge_quote(judge, port->name)));
    else if (unread == TRAIT_COUNT || judge_needs(judge, port, unread))
        judge_add(judge, RESULT_PASS, "few or none", "few or none", NULL);
    buffer_free(&found);
}

static void check_mtu(struct judge *judge, const struct part *port)
{
    enum {
        ROCE_HEADERS = 104 /* 96 in the kernel's iboe_get_mtu, and room for VLAN tags */
    };
    if (port_use(judge, port) != USE_JOBS || !port_is_up(port) ||
        !judge_needs(judge, port, TRAIT_RDMA_MTU))
        return;
    const uint64_t mtu = part_number(port, TRAIT_RDMA_MTU);
    const uint64_t wanted = judge->site->has[SITE_RDMA_MTU] ? judge->site->values[SITE_RDMA_MTU]
                                                            : part_number(port, TRAIT_RDMA_MTU_MAX);
    const char *fix =
        *part_text(port, TRAIT_NETDEV) && !is_infiniband(port)
            ? judge_say(judge, "ip link set %s mtu %" PRIu64 "  # the switches must allow it",
                        judge_quote_trait(judge, port, TRAIT_NETDEV), wanted + ROCE_HEADERS)
            : judge_say(judge, "%s -D portinfo 0  # the switch port's MTU sets it",
                        aim(judge, port, "smpquery"));
    if (!judge_by_site(judge, SITE_RDMA_MTU, mtu, fix))
        judge_add(judge, pass_or(mtu >= wanted, RESULT_ADVICE), part_text(port, TRAIT_RDMA_MTU),
                  part_text(port, TRAIT_RDMA_MTU_MAX), fix);
}

static void check_named(struct judge *judge)
{
    const struct spec *all = judge->devices;
    VECTOR_EACH (term, all) {
        const struct spec one = {term, 1, 1};
        bool is_there = false;
        judge->devices = &one;
        VECTOR_EACH (port, &judge->inventory->parts[PART_PORT])
            is_there = is_there || port_is_named(judge, *port);
        judge->devices = all;
        if (!is_there)
            judge_add(judge, RESULT_FAIL, judge_say(judge, "no port of %s", term->pattern),
                      "each of devices under [ports]", "ibtop --list-ports --all; dmesg -l err");
    }
}

static void check_count(struct judge *judge, const struct part *host)
{
    const size_t count = port_count_up(judge);
    const uint32_t wanted = judge->site->values[SITE_PORT_COUNT];
    const bool has_site = judge->site->has[SITE_PORT_COUNT];
    if (!judge_needs(judge, host, TRAIT_PORT_LIST))
        return;
    check_named(judge);
    if (count < (has_site ? wanted : 1))
        VECTOR_EACH (port, &judge->inventory->parts[PART_PORT])
            if (port_use(judge, *port) == USE_JOBS && !judge_needs(judge, *port, TRAIT_STATE))
                return;
    const bool has_any = judge->inventory->parts[PART_PORT].count;
    judge_add(judge,
              count < (has_site ? wanted : 1) ? RESULT_FAIL
                                              : pass_or(!has_site || count == wanted, RESULT_WARN),
              has_any ? judge_say(judge, "%zu up", count) : "no RDMA device",
              has_site ? judge_say(judge, "%u up", wanted) : "at least 1 up",
              has_any ? "ibtop --list-ports"
                      : "lspci -k  # find the adapter, and load its RDMA driver, such as mlx5_ib");
}

const struct rule port_rules[] = {
    {"port.state", KIND(PORT), check_state, "each port that is in use is up"},
    {"port.sm", KIND(PORT), check_manager, "a subnet manager has set up each InfiniBand port"},
    {"port.rate", KIND(PORT), check_rate, "width and speed match the site's, or like ports'"},
    {"port.errors", KIND(PORT), check_errors, "no error counter is high, or stuck at its top"},
    {"port.mtu", KIND(PORT), check_mtu, "the RDMA MTU is the site's, or the port's largest"},
    {"port.count", KIND(HOST), check_count,
     "as many ports are up as the site has, or one at least"},
    {0},
};
