// SPDX-License-Identifier: GPL-2.0-or-later
/* What must agree across hosts. These rules only note each host's values; peers.c compares them. */
#include "check/port_use.h"

#include "base/text.h"

#include <string.h>

/* The fix must not depend on the host, or equal values would be counted apart. */
static void note(struct judge *judge, const char *subject, const char *value, const char *fix)
{
    report_add(judge->values, judge->host,
               &(struct result){
                   .check = judge->rule->name, .subject = subject, .found = value, .fix = fix});
}

static const char *model_of(const struct part *part)
{
    return part_knows(part, TRAIT_MODEL) ? part_text(part, TRAIT_MODEL)
                                         : part_text(part, TRAIT_DRIVER);
}

static bool counts(const struct part *part)
{
    return part->kind != PART_PORT || part_is(part, TRAIT_ROLE, "real");
}

/* For the first part of each model: the values that the host's parts of that model have. */
static void note_by_model(struct judge *judge, const struct part *part, enum trait trait,
                          const char *fix)
{
    struct strings values = {0};
    struct buffer joined = {0};
    bool is_first = true;
    if (!counts(part) || !judge_needs(judge, part, trait))
        return;
    VECTOR_EACH (other, &judge->inventory->parts[part->kind]) {
        if (!is_first || !counts(*other) || !part_knows(*other, trait) ||
            strcmp(model_of(*other), model_of(part)) != 0)
            continue;
        is_first = values.count || *other == part;
        strings_add(&values, part_text(*other, trait));
    }
    VECTOR_SORT(&values, text_compare_items);
    for (size_t i = 0; i < values.count; i++)
        if (!i || strcmp(values.items[i - 1], values.items[i]) != 0)
            buffer_join(&joined, " and ", values.items[i]);
    if (is_first)
        note(judge, model_of(part), buffer_text(&joined), fix);
    buffer_free(&joined);
    strings_free(&values);
}

static void note_firmware(struct judge *judge, const struct part *port)
{
    note_by_model(judge, port, TRAIT_FIRMWARE,
                  "grep . /sys/class/infiniband/*/fw_ver  # update it, as with mlxfwmanager -u");
}

static void note_vbios(struct judge *judge, const struct part *gpu)
{
    note_by_model(judge, gpu, TRAIT_VBIOS, "update it with the server maker's tool");
}

static void note_driver(struct judge *judge, const struct part *part)
{
    if (counts(part) && *part_text(part, TRAIT_DRIVER))
        note(judge, part_text(part, TRAIT_DRIVER),
             part_knows(part, TRAIT_DRIVER_VERSION) ? part_text(part, TRAIT_DRIVER_VERSION)
                                                    : "the kernel's own",
             judge_say(judge, "modinfo %s  # install the version that the others have",
                       judge_quote_trait(judge, part, TRAIT_DRIVER)));
}

static void note_kernel(struct judge *judge, const struct part *host)
{
    if (judge_needs(judge, host, TRAIT_KERNEL))
        note(judge, "kernel", part_text(host, TRAIT_KERNEL),
             "uname -r  # boot the kernel that the others run");
}

static void note_sdk(struct judge *judge, const struct part *host)
{
    if (judge->inventory->parts[PART_GPU].count && judge_needs(judge, host, TRAIT_SDK))
        note(judge, "SDK", part_text(host, TRAIT_SDK),
             "ls -ld /usr/local/cuda* /opt/rocm*  # install the version that the others have");
}

static void note_ports(struct judge *judge, const struct part *host)
{
    if (judge_needs(judge, host, TRAIT_PORT_LIST))
        note(judge, "ports", judge_say(judge, "%zu up", port_count_up(judge)),
             "ibtop --list-ports");
}

static void note_gpus(struct judge *judge, const struct part *host)
{
    if (judge_needs(judge, host, TRAIT_PCI_LIST))
        note(judge, "GPUs", judge_say(judge, "%zu", judge->inventory->parts[PART_GPU].count),
             "ibtop check --topology");
}

static const char *say_setting(struct judge *judge, const struct part *part, enum trait trait)
{
    if (trait == TRAIT_PFC || trait == TRAIT_DCQCN_REACTION || trait == TRAIT_DCQCN_NOTIFICATION)
        return judge_say_priorities(judge, part_number(part, trait));
    if (trait == TRAIT_GENERATION)
        return judge_say(judge, "Gen%s x%s", part_text(part, trait), part_text(part, TRAIT_WIDTH));
    if (trait == TRAIT_ATS)
        return part_number(part, trait) ? "on" : "off";
    return part_text(part, trait);
}

/* One that couldn't be read has had its SKIP from the check that it belongs to. */
static void note_settings(struct judge *judge, const struct part *part)
{
    static const struct {
        enum trait trait;
        const char *name, *check;
    } settings[] = {
        {TRAIT_RATE_TEXT, "rate", "port.rate"},
        {TRAIT_RDMA_MTU, "RDMA MTU", "port.mtu"},
        {TRAIT_TRAFFIC_CLASS, "traffic class", "roce.traffic_class"},
        {TRAIT_MTU, "MTU", "roce.mtu"},
        {TRAIT_BOND_MODE, "bonding mode", "roce.bond_mode"},
        {TRAIT_PFC, "PFC", "roce.pfc"},
        {TRAIT_TRUST, "trust", "roce.trust"},
        {TRAIT_DCQCN_REACTION, "DCQCN reaction point", "roce.dcqcn"},
        {TRAIT_DCQCN_NOTIFICATION, "DCQCN notification point", "roce.dcqcn"},
        {TRAIT_GENERATION, "PCIe link", "pcie.link"},
        {TRAIT_ATS, "ATS", "pcie.ats"},
        {TRAIT_READ_REQUEST, "read request size", "pcie.read_request"},
        {TRAIT_IOMMU, "IOMMU", "pcie.iommu"},
    };
    const char *label = part_text(part, TRAIT_LABEL);
    if (!part_serves_jobs(judge, part))
        return;
    for (size_t i = 0; i < LENGTH(settings); i++)
        if (part_knows(part, settings[i].trait))
            note(judge, judge_say(judge, "%s %s", *label ? label : part->name, settings[i].name),
                 say_setting(judge, part, settings[i].trait),
                 judge_say(judge, "ibtop check --verbose --only %s  # set it as the others have it",
                           settings[i].check));
}

static void note_command(struct judge *judge, const struct part *command)
{
    const char *text = part_text(command, TRAIT_TEXT);
    if (judge_needs(judge, command, TRAIT_EXIT_STATUS))
        note(judge, command->name, *text ? text : "no output",
             "run the site's command there, and install what the others have");
}

const struct rule cluster_rules[] = {
    {"cluster.reach", 0, NULL, "each host answers, without a password"},
    {"cluster.firmware", KIND(PORT), note_firmware, "adapters of one model have one firmware"},
    {"cluster.driver", KIND(PORT), note_driver, "the adapters' driver has one version"},
    {"cluster.kernel", KIND(HOST), note_kernel, "the hosts run one kernel"},
    {"cluster.gpu_driver", KIND(GPU), note_driver, "the GPUs' driver has one version"},
    {"cluster.vbios", KIND(GPU), note_vbios, "GPUs of one model have one VBIOS"},
    {"cluster.sdk", KIND(HOST), note_sdk, "CUDA or ROCm has one version"},
    {"cluster.ports", KIND(HOST), note_ports, "the hosts have as many ports up"},
    {"cluster.gpus", KIND(HOST), note_gpus, "the hosts have as many GPUs"},
    {"cluster.settings", KIND(PORT) | KIND(NETDEV) | KIND(ADAPTER), note_settings,
     "rates, MTUs, and RoCE and PCIe settings agree"},
    {"cluster.commands", KIND(COMMAND), note_command, "the site's commands give the same output"},
    {0},
};
