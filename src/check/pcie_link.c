// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/pcie_link.h"

#include "check/pci_path.h"
#include "check/port_use.h"
#include "source/pci.h"

#include <string.h>

static struct pci_link shape_now(const struct part *part)
{
    return (struct pci_link){(uint32_t)part_number(part, TRAIT_GENERATION),
                             (uint32_t)part_number(part, TRAIT_WIDTH)};
}

static struct pci_link shape_best(const struct part *part)
{
    return (struct pci_link){(uint32_t)part_number(part, TRAIT_GENERATION_MAX),
                             (uint32_t)part_number(part, TRAIT_WIDTH_MAX)};
}

static struct pci_link shape_of_both(const struct part *upper, const struct part *lower)
{
    const struct pci_link a = shape_best(upper), b = shape_best(lower);
    return (struct pci_link){a.generation < b.generation ? a.generation : b.generation,
                             a.lanes < b.lanes ? a.lanes : b.lanes};
}

static const char *say_shape(struct judge *judge, struct pci_link shape)
{
    return judge_say(judge, "Gen%u x%u", shape.generation, shape.lanes);
}

static double carried_mbits(struct pci_link shape)
{
    return (double)pci_link_rate(shape) / 1e6;
}

static const char *fix_slot(struct judge *judge, const struct part *part)
{
    return judge_say(judge, "lspci -vv -s %s | grep Lnk  # reseat it; check the slot and the BIOS",
                     judge_quote(judge, part->name));
}

static bool is_virtual(const struct judge *judge)
{
    return part_number(inventory_host(judge->inventory), TRAIT_VIRTUAL);
}

/* An idle GPU slows its link on purpose. */
static bool may_idle(const struct part *device)
{
    enum {
        BUSY_PERCENT = 50
    };
    return device->kind == PART_GPU && part_number(device, TRAIT_BUSY) < BUSY_PERCENT;
}

/* Of its fastest port: the two ports of a card often share a slot that can't fill both. */
static uint64_t needed_mbits(const struct judge *judge, const struct part *adapter)
{
    uint64_t most = 0;
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT]) {
        if (!part_is(*port, TRAIT_PCI, adapter->name))
            continue;
        const uint64_t rate = part_number(
            *port, part_knows(*port, TRAIT_MEMBER_RATE) ? TRAIT_MEMBER_RATE : TRAIT_RATE);
        most = rate > most ? rate : most;
    }
    return most;
}

static bool judge_site_shape(struct judge *judge, const struct part *device,
                             struct pci_link reached)
{
    const bool is_gpu = device->kind == PART_GPU;
    const struct pci_link wanted = {
        judge->site->values[is_gpu ? SITE_GPU_GENERATION : SITE_PCIE_GENERATION],
        judge->site->values[is_gpu ? SITE_GPU_WIDTH : SITE_PCIE_WIDTH]};
    if ((reached.generation >= wanted.generation && reached.lanes >= wanted.lanes) ||
        (!is_gpu && !part_serves_jobs(judge, device)))
        return false;
    judge_add(judge, RESULT_FAIL, say_shape(judge, reached),
              say_shape(judge, (struct pci_link){wanted.generation ? wanted.generation
                                                                   : reached.generation,
                                                 wanted.lanes ? wanted.lanes : reached.lanes}),
              fix_slot(judge, device));
    return true;
}

/* A card in a slot that is wired for less is only a warning while its port gets all it needs. */
static enum result_status weigh_shortfall(const struct judge *judge, const struct part *device,
                                          struct pci_link both)
{
    const struct pci_link now = shape_now(device);
    if (device->kind == PART_GPU)
        return now.lanes < both.lanes ? RESULT_FAIL : RESULT_WARN;
    if (!part_serves_jobs(judge, device))
        return RESULT_ADVICE;
    return carried_mbits(now) < (double)needed_mbits(judge, device) ? RESULT_FAIL : RESULT_WARN;
}

/* A guest's bridges are emulated, and say nothing of the slot. */
static void judge_own_link(struct judge *judge, const struct part *device, const struct part *upper)
{
    const bool sees_upper = upper && !is_virtual(judge) && carried_mbits(shape_best(upper)) > 0;
    const struct pci_link now = shape_now(device);
    const struct pci_link both = shape_of_both(sees_upper ? upper : device, device);
    const bool rests = may_idle(device) && now.generation < both.generation;
    const struct pci_link reached = {rests ? both.generation : now.generation, now.lanes};
    const char *found = judge_say(judge, "%s%s", say_shape(judge, now),
                                  rests ? " (an idle GPU slows its link)" : "");
    if (judge_site_shape(judge, device, reached))
        return;
    const bool is_full = reached.generation >= both.generation && reached.lanes >= both.lanes;
    if (!is_full && !sees_upper)
        judge_add(judge, RESULT_SKIP, judge_say(judge, "%s, in a slot that can't be seen", found),
                  NULL, "needs bare metal, or the generation and width in the configuration");
    else
        judge_add(judge, pass_or(is_full, weigh_shortfall(judge, device, both)), found,
                  judge_say(judge, "%s, which both ends can do", say_shape(judge, both)),
                  fix_slot(judge, device));
}

/* The links between switches above a device. A switch's two ports have no link between them. */
static void judge_upper_links(struct judge *judge, const struct part_path *path)
{
    for (size_t end = path->count; end >= 4 && !is_virtual(judge); end -= 2) {
        const struct part *lower = path->parts[end - 3];
        const struct pci_link now = shape_now(lower),
                              both = shape_of_both(path->parts[end - 4], lower);
        const bool is_slow =
            now.generation < both.generation && !may_idle(path->parts[path->count - 1]);
        judge->subject = lower->name;
        if (carried_mbits(now) > 0 && (is_slow || now.lanes < both.lanes))
            judge_add(judge, RESULT_WARN,
                      judge_say(judge, "a switch's uplink at %s", say_shape(judge, now)),
                      judge_say(judge, "%s, which both ends can do", say_shape(judge, both)),
                      fix_slot(judge, lower));
    }
}

static bool needs_shape(struct judge *judge, const struct part *device)
{
    for (enum trait trait = TRAIT_GENERATION; trait <= TRAIT_WIDTH_MAX; trait++)
        if (!judge_needs(judge, device, trait))
            return false;
    return true;
}

void pcie_check_link(struct judge *judge, const struct part *device)
{
    const struct part_path path = path_of(judge->inventory, device);
    if (!needs_shape(judge, device))
        return;
    judge_own_link(judge, device, path.count > 1 ? path.parts[path.count - 2] : NULL);
    judge_upper_links(judge, &path);
}

static const struct part *find_narrowest(const struct judge *judge, const struct part *adapter)
{
    const struct part_path path = path_of(judge->inventory, adapter);
    const struct part *narrowest = adapter;
    for (size_t end = path.count; end >= 4 && !is_virtual(judge); end -= 2) {
        const double carried = carried_mbits(shape_now(path.parts[end - 3]));
        if (carried > 0 && carried < carried_mbits(shape_now(narrowest)))
            narrowest = path.parts[end - 3];
    }
    return narrowest;
}

void pcie_check_bandwidth(struct judge *judge, const struct part *adapter)
{
    const double needed = (double)needed_mbits(judge, adapter);
    if (needed <= 0 || !part_serves_jobs(judge, adapter) || !needs_shape(judge, adapter))
        return;
    const struct part *narrowest = find_narrowest(judge, adapter);
    const size_t slots = *part_text(adapter, TRAIT_SECOND_SLOT) ? 2 : 1;
    const double carried = carried_mbits(shape_now(narrowest)) * (double)slots;
    const bool could_do_better = carried < carried_mbits(shape_best(adapter)) * (double)slots;
    judge_add(
        judge, pass_or(carried >= needed, could_do_better ? RESULT_WARN : RESULT_ADVICE),
        judge_say(judge, "%.0f Gb/s through %s%s%s%s", carried / 1000,
                  slots > 1 ? "two slots of " : "", say_shape(judge, shape_now(narrowest)),
                  narrowest == adapter ? "" : " at ", narrowest == adapter ? "" : narrowest->name),
        judge_say(judge, "%.0f Gb/s, the port's rate", needed / 1000), fix_slot(judge, narrowest));
}
