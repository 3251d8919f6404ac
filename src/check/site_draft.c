// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/site_draft.h"

#include "check/pci_path.h"
#include "check/port_use.h"

#include <inttypes.h>
#include <linux/pci_regs.h>
#include <string.h>

/* A part's value as the file spells it: "" if that is unknown or unusable, NULL if it has no say.
 */
typedef const char *value_reader(struct judge *judge, const struct part *part, enum trait trait);

static const char *read_plain(struct judge *judge, const struct part *part, enum trait trait)
{
    (void)judge;
    if (!part->values[trait])
        return NULL;
    return strchr(part_text(part, trait), ' ') ? "" : part_text(part, trait);
}

static const char *read_rate(struct judge *judge, const struct part *port, enum trait trait)
{
    /* Rounded down, so that FDR's 54.545 is met. */
    const uint64_t tenths = part_number(port, trait) / 100;
    return tenths >= 10 ? judge_say(judge, "%g", (double)tenths / 10) : "";
}

static const char *read_switch(struct judge *judge, const struct part *part, enum trait trait)
{
    const uint64_t mask = trait == TRAIT_ACS ? PCI_ACS_RR | PCI_ACS_CR | PCI_ACS_EC : 1;
    if (part_is(part, trait, "none") || !part->values[trait])
        return NULL;
    return part_knows(part, trait)
               ? judge_site_text(judge, SITE_ATS, (part_number(part, trait) & mask) != 0)
               : "";
}

static const char *read_bond_mode(struct judge *judge, const struct part *netdev, enum trait trait)
{
    (void)judge;
    return netdev->values[TRAIT_MEMBER_LINK] ? NULL : part_text(netdev, trait);
}

static const char *read_priority(struct judge *judge, const struct part *netdev, enum trait trait)
{
    const uint64_t mask = part_number(netdev, trait);
    if (!netdev->values[trait])
        return NULL;
    return mask && !(mask & (mask - 1)) ? judge_say(judge, "%d", __builtin_ctzll(mask)) : "";
}

static const char *read_dcqcn(struct judge *judge, const struct part *netdev, enum trait trait)
{
    const uint64_t pfc = part_number(netdev, TRAIT_PFC), chosen = pfc ? pfc : UINT8_MAX;
    const uint64_t reaction = part_number(netdev, trait) & chosen;
    const uint64_t notification = part_number(netdev, TRAIT_DCQCN_NOTIFICATION) & chosen;
    (void)judge;
    if (!part_knows(netdev, trait))
        return netdev->values[trait] ? "" : NULL;
    return reaction & notification ? "on" : reaction | notification ? "" : "off";
}

/* What both ends can do, since an idle GPU's link is slow. */
static const char *read_gpu_generation(struct judge *judge, const struct part *gpu,
                                       enum trait trait)
{
    const struct part *bridge =
        inventory_find(judge->inventory, PART_BRIDGE, part_text(gpu, TRAIT_PARENT));
    const bool is_less = bridge && part_number(bridge, trait) < part_number(gpu, trait);
    return part_text(is_less ? bridge : gpu, trait);
}

static const char *read_count(struct judge *judge, const struct part *host, enum trait trait)
{
    const size_t count =
        trait == TRAIT_PORT_LIST ? port_count_up(judge) : judge->inventory->parts[PART_GPU].count;
    return part_knows(host, trait) ? judge_say(judge, "%zu", count) : "";
}

/* A line without a reader is only an example. */
static const struct line {
    const char *section, *comment, *key, *example;
    value_reader *read;
    enum part_kind kind;
    enum trait trait;
} lines[] = {
    // clang-format off
    {"cluster", "The hosts that `ibtop check` goes to, unless --hosts or --local is given.", "hosts", "gpu[01-64]", NULL, 0, 0},
    {"ports", "The ports that jobs use. Without it: those of the fastest kind.", "devices", "mlx5_0, mlx5_1:1", NULL, 0, 0},
    {NULL, "How many of them are up.", "count", "8", read_count, PART_HOST, TRAIT_PORT_LIST},
    {NULL, "The least rate of each, in Gb/s; of a bond, all its members'.", "rate", "400", read_rate, PART_PORT, TRAIT_RATE},
    {NULL, "The RDMA MTU, from 256 to 4096.", "rdma_mtu", "4096", read_plain, PART_PORT, TRAIT_RDMA_MTU},
    {"pcie", "The least generation of each adapter's link.", "generation", "5", read_plain, PART_ADAPTER, TRAIT_GENERATION},
    {NULL, "Its least width.", "width", "16", read_plain, PART_ADAPTER, TRAIT_WIDTH},
    {NULL, "Each adapter's largest read request, in bytes.", "max_read_request", "4096", read_plain, PART_ADAPTER, TRAIT_READ_REQUEST},
    {NULL, "Whether the bridges above adapters and GPUs redirect (ACS): on or off.", "acs", "off", read_switch, PART_BRIDGE, TRAIT_ACS},
    {NULL, "Whether adapters use ATS: on or off.", "ats", "off", read_switch, PART_ADAPTER, TRAIT_ATS},
    {NULL, "off, passthrough or translated.", "iommu", "passthrough", read_plain, PART_ADAPTER, TRAIT_IOMMU},
    {"roce", "The network interface's MTU.", "mtu", "9000", read_plain, PART_NETDEV, TRAIT_MTU},
    {NULL, "By name or number.", "bonding_mode", "802.3ad", read_bond_mode, PART_NETDEV, TRAIT_BOND_MODE},
    {NULL, "The priority that must have PFC, and DCQCN.", "pfc_priority", "3", read_priority, PART_NETDEV, TRAIT_PFC},
    {NULL, "dscp or pcp.", "trust", "dscp", read_plain, PART_NETDEV, TRAIT_TRUST},
    {NULL, "Four times the DSCP value. `ibtop bench` sends in it too.", "traffic_class", "106", read_plain, PART_PORT, TRAIT_TRAFFIC_CLASS},
    {NULL, "Both the reaction and the notification point: on or off.", "dcqcn", "on", read_dcqcn, PART_NETDEV, TRAIT_DCQCN_REACTION},
    {"gpus", "How many, of any maker.", "count", "8", read_count, PART_HOST, TRAIT_PCI_LIST},
    {NULL, "The least generation that each GPU's link can reach.", "pcie_generation", "5", read_gpu_generation, PART_GPU, TRAIT_GENERATION_MAX},
    {NULL, "Its least width.", "pcie_width", "16", read_plain, PART_GPU, TRAIT_WIDTH},
    {NULL, "In degrees Celsius.", "max_temperature", "80", NULL, 0, 0},
    {"commands", "Any name, and a shell command whose output must agree across hosts.", "nccl", "ldconfig -p | grep libnccl", NULL, 0, 0},
    // clang-format on
};

static void add_line(struct judge *judge, const struct line *line, struct buffer *out)
{
    struct buffer agreed = {0};
    bool is_settled = line->read;
    VECTOR_EACH (part, &judge->inventory->parts[line->kind]) {
        const bool has_say =
            line->kind == PART_HOST || line->kind >= PART_GPU || part_serves_jobs(judge, *part);
        const char *value = line->read && has_say ? line->read(judge, *part, line->trait) : NULL;
        if (value && !agreed.length)
            buffer_add(&agreed, value);
        if (value && (!*value || strcmp(value, buffer_text(&agreed)) != 0))
            is_settled = false;
    }
    if (line->section)
        buffer_format(out, "\n[%s]\n", line->section);
    buffer_format(out, "# %s\n", line->comment);
    if (is_settled && agreed.length)
        buffer_format(out, "%s = %s\n", line->key, agreed.data);
    else if (line->read == NULL && judge->site->devices && strcmp(line->key, "devices") == 0)
        buffer_format(out, "%s = %s\n", line->key, judge->site->devices);
    else
        buffer_format(out, "#%s = %s\n", line->key, line->example);
    buffer_free(&agreed);
}

void site_draft_write(struct judge *judge, struct buffer *out)
{
    port_use_survey(judge);
    buffer_format(out,
                  "# Site values for ibtop, as %s has them. Save this as /etc/ibtop/ibtop.ini.\n"
                  "# A key behind '#' is an example: the host has no such value, has several, or\n"
                  "# shows it only to root.\n",
                  judge->host);
    for (size_t i = 0; i < LENGTH(lines); i++)
        add_line(judge, &lines[i], out);
}
