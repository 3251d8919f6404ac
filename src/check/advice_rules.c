// SPDX-License-Identifier: GPL-2.0-or-later
/* Tuning on which sites differ. None of it changes the exit status. */
#include "check/port_use.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

static void check_ipoib(struct judge *judge, const struct part *port)
{
    if (!port->values[TRAIT_IPOIB_MODE] || !part_serves_jobs(judge, port) ||
        !judge_needs(judge, port, TRAIT_IPOIB_MODE))
        return;
    const bool offloads = text_starts_with(part_text(port, TRAIT_DRIVER), "mlx5");
    judge_add(judge,
              pass_or(!offloads || part_is(port, TRAIT_IPOIB_MODE, "datagram"), RESULT_ADVICE),
              part_text(port, TRAIT_IPOIB_MODE),
              offloads ? "datagram, which this adapter offloads" : "either mode",
              judge_say(judge, "echo datagram > /sys/class/net/%s/mode",
                        judge_quote_trait(judge, port, TRAIT_NETDEV)));
}

static void check_tuned(struct judge *judge, const struct part *host)
{
    static const char *const slow[] = {"powersave", "balanced", "desktop", "laptop"};
    const char *profile = part_text(host, TRAIT_TUNED);
    bool is_slow = false;
    for (size_t i = 0; i < LENGTH(slow); i++)
        is_slow = is_slow || strstr(profile, slow[i]);
    if (judge_needs(judge, host, TRAIT_TUNED))
        judge_add(judge, pass_or(!is_slow, RESULT_ADVICE), *profile ? profile : "no profile",
                  "none that saves power", "tuned-adm profile throughput-performance");
}

static void check_irqbalance(struct judge *judge, const struct part *host)
{
    const bool runs = part_number(host, TRAIT_IRQBALANCE);
    if (judge_needs(judge, host, TRAIT_IRQBALANCE))
        judge_add(judge, pass_or(!runs, RESULT_ADVICE), runs ? "running" : "not running",
                  "not running, so that interrupts stay where the driver put them",
                  "systemctl disable --now irqbalance");
}

static void check_interrupts(struct judge *judge, const struct part *adapter)
{
    const uint64_t far = part_number(adapter, TRAIT_FAR_INTERRUPTS);
    if (part_serves_jobs(judge, adapter) && judge_needs(judge, adapter, TRAIT_FAR_INTERRUPTS))
        judge_add(judge, pass_or(!far, RESULT_ADVICE),
                  judge_say(judge, "%" PRIu64 " of %s off its NUMA node", far,
                            part_text(adapter, TRAIT_INTERRUPTS)),
                  "all on its node",
                  judge_say(judge,
                            "for n in $(ls /sys/bus/pci/devices/%s/msi_irqs); do echo %s > "
                            "/proc/irq/$n/smp_affinity_list; done",
                            judge_quote(judge, adapter->name),
                            judge_quote_trait(judge, adapter, TRAIT_LOCAL_CPUS)));
}

const struct rule advice_rules[] = {
    {"advice.ipoib", KIND(PORT), check_ipoib, "IPoIB is in the mode that the adapter offloads"},
    {"advice.tuned", KIND(HOST), check_tuned, "the tuned profile doesn't save power"},
    {"advice.irqbalance", KIND(HOST), check_irqbalance, "irqbalance doesn't move interrupts"},
    {"advice.interrupts", KIND(ADAPTER), check_interrupts,
     "interrupts are on the adapter's NUMA node"},
    {0},
};
