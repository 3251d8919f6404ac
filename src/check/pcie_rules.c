// SPDX-License-Identifier: GPL-2.0-or-later
/* PCIe settings of adapters, GPUs and the bridges above them. */
#include "check/pcie_link.h"

#include "base/text.h"
#include "check/pci_path.h"
#include "check/port_use.h"

#include <inttypes.h>
#include <linux/pci_regs.h>

enum {
    ACS_REDIRECTS = PCI_ACS_RR | PCI_ACS_CR | PCI_ACS_EC,
    ACS_AS_LINUX_SETS_IT = PCI_ACS_SV | PCI_ACS_RR | PCI_ACS_CR | PCI_ACS_UF
};

static bool is_below(const struct judge *judge, const struct part *device,
                     const struct part *bridge, size_t from)
{
    const struct part_path path = path_of(judge->inventory, device);
    for (size_t i = from; i < path.count; i++)
        if (path.parts[i] == bridge)
            return true;
    return false;
}

/* Arm's SMMU has to stay on for GPUs that share the CPU's memory, and ACS with it. */
static bool needs_isolation(const struct judge *judge, const struct part *gpu)
{
    return part_number(inventory_host(judge->inventory), TRAIT_VIRTUAL) ||
           text_starts_with(part_text(gpu, TRAIT_DRIVER), "vfio") ||
           text_starts_with(part_text(gpu, TRAIT_IOMMU_UNIT), "smmu");
}

/* "gpu0 and mlx5_0" if their traffic would cross this bridge without going up to the CPU. */
static const char *find_parted_pair(struct judge *judge, const struct part *bridge)
{
    const bool lets_translated_by = part_number(bridge, TRAIT_ACS) & PCI_ACS_DT;
    const char *pair = NULL;
    VECTOR_EACH (gpu, &judge->inventory->parts[PART_GPU]) {
        struct parts nearest = {0};
        const size_t shared =
            pair || needs_isolation(judge, *gpu) ? 0 : path_nearest_adapters(judge, *gpu, &nearest);
        VECTOR_EACH (adapter, &nearest)
            if (!pair && shared >= 2 && !(lets_translated_by && part_number(*adapter, TRAIT_ATS)) &&
                (is_below(judge, *gpu, bridge, shared) ||
                 is_below(judge, *adapter, bridge, shared)))
                pair = judge_say(judge, "%s and %s", part_text(*gpu, TRAIT_LABEL),
                                 part_text(*adapter, TRAIT_LABEL));
        VECTOR_FREE(&nearest);
    }
    return pair;
}

static bool leads_to_jobs(const struct judge *judge, const struct part *bridge)
{
    for (enum part_kind kind = PART_ADAPTER; kind <= PART_GPU; kind++)
        VECTOR_EACH (device, &judge->inventory->parts[kind])
            if (is_below(judge, *device, bridge, 0) &&
                (kind == PART_GPU || part_serves_jobs(judge, *device)))
                return true;
    return false;
}

static void check_acs(struct judge *judge, const struct part *bridge)
{
    if (part_is(bridge, TRAIT_ACS, "none") || !judge_needs(judge, bridge, TRAIT_ACS))
        return;
    const bool redirects = part_number(bridge, TRAIT_ACS) & ACS_REDIRECTS;
    const char *fix =
        judge_say(judge, "setpci -s %s ECAP_ACS+0x6.w=%04x", judge_quote(judge, bridge->name),
                  redirects ? 0 : ACS_AS_LINUX_SETS_IT);
    if (judge->site->has[SITE_ACS] && leads_to_jobs(judge, bridge) &&
        judge_by_site(judge, SITE_ACS, redirects, fix))
        return;
    const char *pair = redirects ? find_parted_pair(judge, bridge) : NULL;
    judge_add(judge, pass_or(!pair, RESULT_FAIL),
              pair        ? judge_say(judge, "redirects traffic between %s to the CPU", pair)
              : redirects ? "on"
                          : "off",
              "off between a GPU and its adapter, on bare metal", fix);
}

static void check_ats(struct judge *judge, const struct part *adapter)
{
    if (!part_serves_jobs(judge, adapter) || !judge_needs(judge, adapter, TRAIT_ATS))
        return;
    const bool is_on = part_number(adapter, TRAIT_ATS);
    const char *fix = text_starts_with(part_text(adapter, TRAIT_DRIVER), "mlx")
                          ? judge_say(judge, "mlxconfig -d %s set ATS_ENABLED=%d  # then reboot",
                                      judge_quote(judge, adapter->name), !is_on)
                      : is_on ? "grubby --update-kernel=ALL --args=pci=noats  # then reboot"
                              : "grubby --update-kernel=ALL --remove-args=pci=noats  # then reboot";
    if (!judge_by_site(judge, SITE_ATS, is_on, fix))
        judge_add(judge, RESULT_PASS, is_on ? "on" : "off", NO_SITE_VALUE, NULL);
}

static void check_read_request(struct judge *judge, const struct part *adapter)
{
    enum {
        SMALLEST_BYTES = 128,
        DEFAULT_BYTES = 512
    };
    if (!part_serves_jobs(judge, adapter) || !judge_needs(judge, adapter, TRAIT_READ_REQUEST))
        return;
    const uint64_t bytes = part_number(adapter, TRAIT_READ_REQUEST);
    const uint32_t wanted = judge->site->has[SITE_READ_REQUEST]
                                ? judge->site->values[SITE_READ_REQUEST]
                                : DEFAULT_BYTES;
    const char *fix =
        judge_say(judge, "setpci -s %s CAP_EXP+0x8.w=%d000:%04x", judge_quote(judge, adapter->name),
                  __builtin_ctz(wanted / SMALLEST_BYTES), PCI_EXP_DEVCTL_READRQ);
    if (!judge_by_site(judge, SITE_READ_REQUEST, bytes, fix))
        judge_add(judge, pass_or(bytes >= wanted, RESULT_ADVICE),
                  part_text(adapter, TRAIT_READ_REQUEST), "at least 512", fix);
}

static void check_iommu(struct judge *judge, const struct part *device)
{
    static const char *const arguments[] = {
        [SITE_IOMMU_OFF] = "'intel_iommu=off amd_iommu=off'",
        [SITE_IOMMU_PASSTHROUGH] = "'intel_iommu=on iommu.passthrough=1'",
        [SITE_IOMMU_TRANSLATED] = "'intel_iommu=on iommu.passthrough=0'"};
    if ((device->kind != PART_GPU && !part_serves_jobs(judge, device)) ||
        !judge_needs(judge, device, TRAIT_IOMMU))
        return;
    const uint32_t mode = judge_site_value(SITE_IOMMU, part_text(device, TRAIT_IOMMU));
    const char *fix =
        judge_say(judge, "grubby --update-kernel=ALL --args=%s  # then reboot",
                  arguments[judge->site->has[SITE_IOMMU] ? judge->site->values[SITE_IOMMU]
                                                         : SITE_IOMMU_PASSTHROUGH]);
    if (!judge_by_site(judge, SITE_IOMMU, mode, fix))
        judge_add(judge,
                  pass_or(mode != SITE_IOMMU_TRANSLATED || needs_isolation(judge, device),
                          judge->inventory->parts[PART_GPU].count ? RESULT_WARN : RESULT_ADVICE),
                  part_text(device, TRAIT_IOMMU), "off or passthrough, on bare metal", fix);
}

const struct rule pcie_rules[] = {
    {"pcie.link", KIND(ADAPTER) | KIND(GPU), pcie_check_link,
     "each link is as fast and wide as both its ends can do"},
    {"pcie.bandwidth", KIND(ADAPTER), pcie_check_bandwidth,
     "the path to the CPU can carry the port's rate"},
    {"pcie.acs", KIND(BRIDGE), check_acs,
     "no bridge redirects traffic between a GPU and its adapter"},
    {"pcie.ats", KIND(ADAPTER), check_ats, "ATS is as the site has it"},
    {"pcie.read_request", KIND(ADAPTER), check_read_request,
     "the largest read request is the site's, or not below the default"},
    {"pcie.iommu", KIND(ADAPTER) | KIND(GPU), check_iommu,
     "the IOMMU doesn't translate on bare metal, or is as the site has it"},
    {0},
};
