// SPDX-License-Identifier: GPL-2.0-or-later
/* RoCE ports, and the network interfaces and bonds that carry them. */
#include "check/port_use.h"

#include <string.h>

static bool is_bond(const struct part *netdev)
{
    return netdev->values[TRAIT_BOND_MODE];
}

static bool is_member(const struct part *netdev)
{
    return netdev->values[TRAIT_MEMBER_LINK];
}

/* Pause and congestion control are settings of a bond's members. */
static bool is_wire(const struct judge *judge, const struct part *netdev)
{
    return !is_bond(netdev) && part_serves_roce(judge, netdev);
}

static const char *fix_link(struct judge *judge, const struct part *netdev)
{
    const char *name = judge_quote(judge, netdev->name);
    return judge_say(judge, "ip link set %s up; ethtool %s  # check the cable and the switch", name,
                     name);
}

static void check_link(struct judge *judge, const struct part *netdev)
{
    if (!is_member(netdev) && part_serves_roce(judge, netdev) &&
        judge_needs(judge, netdev, TRAIT_LINK))
        judge_add(judge, pass_or(part_is(netdev, TRAIT_LINK, "up"), RESULT_FAIL),
                  part_text(netdev, TRAIT_LINK), "up", fix_link(judge, netdev));
}

static void check_mtu(struct judge *judge, const struct part *netdev)
{
    if (is_member(netdev) || !part_serves_roce(judge, netdev) ||
        !judge_needs(judge, netdev, TRAIT_MTU))
        return;
    if (!judge_by_site(judge, SITE_NETDEV_MTU, part_number(netdev, TRAIT_MTU),
                       judge_say(judge, "ip link set %s mtu %u", judge_quote(judge, netdev->name),
                                 judge->site->values[SITE_NETDEV_MTU])))
        judge_add(judge, RESULT_PASS, part_text(netdev, TRAIT_MTU), NO_SITE_VALUE, NULL);
}

static void check_promiscuous(struct judge *judge, const struct part *netdev)
{
    if (is_member(netdev) || !part_serves_roce(judge, netdev) ||
        !judge_needs(judge, netdev, TRAIT_PROMISCUOUS))
        return;
    const bool is_on = part_number(netdev, TRAIT_PROMISCUOUS);
    judge_add(judge, pass_or(!is_on || *part_text(netdev, TRAIT_MASTER), RESULT_WARN),
              is_on ? "on" : "off", "off, unless it belongs to a bridge",
              judge_say(judge, "ip link set %s promisc off  # and stop any packet capture",
                        judge_quote(judge, netdev->name)));
}

static void check_bond_mode(struct judge *judge, const struct part *netdev)
{
    const char *wanted = site_word(SITE_BONDING_MODE, judge->site->values[SITE_BONDING_MODE]);
    const char *name = judge_quote(judge, netdev->name);
    if (is_member(netdev) || !part_serves_roce(judge, netdev))
        return;
    if (!is_bond(netdev) && judge->site->has[SITE_BONDING_MODE])
        judge_add(judge, RESULT_FAIL, "not in a bond", wanted,
                  judge_say(judge, "ip link set %s down; ip link set %s master BOND", name, name));
    if (!is_bond(netdev) || !judge_needs(judge, netdev, TRAIT_BOND_MODE))
        return;
    const char *mode = part_text(netdev, TRAIT_BOND_MODE);
    const char *fix = judge_say(judge, "ip link set %s type bond mode %s  # down, without members",
                                name, judge->site->has[SITE_BONDING_MODE] ? wanted : "802.3ad");
    const bool is_offloaded =
        !strcmp(mode, "active-backup") || !strcmp(mode, "balance-xor") || !strcmp(mode, "802.3ad");
    if (!judge_by_site(judge, SITE_BONDING_MODE, judge_site_value(SITE_BONDING_MODE, mode), fix))
        judge_add(judge, pass_or(is_offloaded, RESULT_WARN), mode,
                  "active-backup, balance-xor or 802.3ad, which adapters can bond", fix);
}

static void check_member(struct judge *judge, const struct part *netdev)
{
    const struct part *port = port_of(judge, netdev);
    if (!is_member(netdev) || !port || port_use(judge, port) > USE_OTHER ||
        !judge_needs(judge, netdev, TRAIT_MEMBER_LINK))
        return;
    const char *master = part_text(netdev, TRAIT_MASTER);
    const struct part *bond = inventory_find(judge->inventory, PART_NETDEV, master);
    /* Without link monitoring, a bond calls each member up. */
    const bool is_up = part_is(netdev, TRAIT_MEMBER_LINK, "up") &&
                       (!part_knows(netdev, TRAIT_LINK) || part_is(netdev, TRAIT_LINK, "up"));
    if (is_up && bond && part_is(bond, TRAIT_BOND_MODE, "802.3ad") &&
        part_is(netdev, TRAIT_MEMBER_STATE, "backup"))
        judge_add(judge, RESULT_WARN, judge_say(judge, "up, but outside %s's aggregate", master),
                  "in use",
                  judge_say(judge, "cat /proc/net/bonding/%s  # check the switch's LACP",
                            judge_quote(judge, master)));
    else
        judge_add(judge,
                  pass_or(is_up, part_serves_roce(judge, netdev) ? RESULT_FAIL : RESULT_WARN),
                  judge_say(judge, "%s in %s", is_up ? "up" : "down", master), "up",
                  fix_link(judge, netdev));
}

static void check_pfc(struct judge *judge, const struct part *netdev)
{
    const uint32_t priority = judge->site->values[SITE_PFC_PRIORITY];
    const bool has_site = judge->site->has[SITE_PFC_PRIORITY];
    const uint64_t mask = part_number(netdev, TRAIT_PFC);
    if (is_wire(judge, netdev) && judge_needs(judge, netdev, TRAIT_PFC))
        judge_add(judge, pass_or(!has_site || mask >> priority & 1, RESULT_FAIL),
                  judge_say_priorities(judge, mask),
                  has_site ? judge_say_priorities(judge, 1U << priority) : NO_SITE_VALUE,
                  judge_say(judge, "dcb pfc set dev %s prio-pfc %u:on",
                            judge_quote(judge, netdev->name), priority));
}

static void check_trust(struct judge *judge, const struct part *netdev)
{
    if (!is_wire(judge, netdev) || !judge_needs(judge, netdev, TRAIT_TRUST))
        return;
    const char *trust = part_text(netdev, TRAIT_TRUST);
    if (!judge_by_site(judge, SITE_TRUST, judge_site_value(SITE_TRUST, trust),
                       judge_say(judge, "mlnx_qos -i %s --trust %s",
                                 judge_quote(judge, netdev->name),
                                 site_word(SITE_TRUST, judge->site->values[SITE_TRUST]))))
        judge_add(judge, RESULT_PASS, trust, NO_SITE_VALUE, NULL);
}

static void check_traffic_class(struct judge *judge, const struct part *port)
{
    const uint32_t wanted = judge->site->values[SITE_TRAFFIC_CLASS];
    const bool has_site = judge->site->has[SITE_TRAFFIC_CLASS];
    if (!port->values[TRAIT_TRAFFIC_CLASS] || !part_serves_roce(judge, port) ||
        !judge_needs(judge, port, TRAIT_TRAFFIC_CLASS))
        return;
    /* The lowest two bits are ECN's, which the adapter sets by itself. */
    const bool agrees = part_number(port, TRAIT_TRAFFIC_CLASS) >> 2 == wanted >> 2;
    judge_add(judge, pass_or(!has_site || agrees, RESULT_FAIL),
              part_text(port, TRAIT_TRAFFIC_CLASS),
              has_site ? judge_say(judge, "%u", wanted) : NO_SITE_VALUE,
              judge_say(judge, "echo %u > %s", wanted,
                        judge_quote_trait(judge, port, TRAIT_TRAFFIC_CLASS_FILE)));
}

static void check_dcqcn(struct judge *judge, const struct part *netdev)
{
    const struct site *site = judge->site;
    if (!is_wire(judge, netdev) || !judge_needs(judge, netdev, TRAIT_DCQCN_REACTION) ||
        !judge_needs(judge, netdev, TRAIT_DCQCN_NOTIFICATION))
        return;
    const uint64_t reaction = part_number(netdev, TRAIT_DCQCN_REACTION);
    const uint64_t notification = part_number(netdev, TRAIT_DCQCN_NOTIFICATION);
    const bool has_priority = site->has[SITE_PFC_PRIORITY];
    const bool wants_on = !site->has[SITE_DCQCN] || site->values[SITE_DCQCN];
    const uint64_t chosen = has_priority ? 1U << site->values[SITE_PFC_PRIORITY] : UINT8_MAX;
    const bool agrees =
        wants_on ? reaction & notification & chosen : !((reaction | notification) & chosen);
    judge_add(
        judge, pass_or(agrees, site->has[SITE_DCQCN] || has_priority ? RESULT_FAIL : RESULT_ADVICE),
        judge_say(judge, "reaction point %s, notification point %s",
                  judge_say_priorities(judge, reaction), judge_say_priorities(judge, notification)),
        judge_say(judge, "both %s",
                  !wants_on      ? "off"
                  : has_priority ? judge_say_priorities(judge, chosen)
                                 : "on"),
        judge_say(judge, "echo %d | tee /sys/class/net/%s/ecn/roce_[rn]p/enable/%s", wants_on,
                  judge_quote(judge, netdev->name),
                  has_priority ? judge_say(judge, "%u", site->values[SITE_PFC_PRIORITY]) : "*"));
}

static void check_gid(struct judge *judge, const struct part *port)
{
    if (!port->values[TRAIT_GID] || !part_serves_roce(judge, port) ||
        !judge_needs(judge, port, TRAIT_GID))
        return;
    const bool site_routes =
        judge->site->has[SITE_TRAFFIC_CLASS] || judge->site->values[SITE_TRUST];
    const char *expected = "a RoCE v2 GID";
    const char *fix = judge_say(judge, "ip address add ADDRESS/PREFIX dev %s",
                                judge_quote_trait(judge, port, TRAIT_NETDEV));
    if (part_is(port, TRAIT_GID, "v2"))
        judge_add(judge, RESULT_PASS, expected, expected, NULL);
    else if (part_is(port, TRAIT_GID, "v2-link-local"))
        judge_add(judge, site_routes ? RESULT_WARN : RESULT_ADVICE, "only a link-local one",
                  "a RoCE v2 GID that can be routed", fix);
    else if (part_is(port, TRAIT_GID, "v1"))
        judge_add(judge, site_routes ? RESULT_FAIL : RESULT_WARN, "only RoCE v1 GIDs", expected,
                  judge_say(judge, "ibv_devinfo -v -d %s  # turn RoCE v2 on in its driver",
                            judge_quote_trait(judge, port, TRAIT_DEVICE)));
    else
        judge_add(judge, RESULT_FAIL, "no GID", expected, fix);
}

const struct rule roce_rules[] = {
    {"roce.link", KIND(NETDEV), check_link, "the network interface has a link"},
    {"roce.mtu", KIND(NETDEV), check_mtu, "the network interface has the site's MTU"},
    {"roce.promiscuous", KIND(NETDEV), check_promiscuous, "it is not in promiscuous mode"},
    {"roce.bond_mode", KIND(NETDEV), check_bond_mode,
     "a bond's mode is the site's, or fit for RoCE"},
    {"roce.bond_member", KIND(NETDEV), check_member, "each member of a bond is up and in use"},
    {"roce.pfc", KIND(NETDEV), check_pfc, "PFC is on for the site's priority"},
    {"roce.trust", KIND(NETDEV), check_trust, "the trust mode is the site's"},
    {"roce.traffic_class", KIND(PORT), check_traffic_class, "the traffic class is the site's"},
    {"roce.dcqcn", KIND(NETDEV), check_dcqcn, "DCQCN's reaction and notification points are on"},
    {"roce.gid", KIND(PORT), check_gid, "each port has a RoCE v2 GID"},
    {0},
};
