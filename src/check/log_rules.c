// SPDX-License-Identifier: GPL-2.0-or-later
/* Errors in the kernel log. An old one weighs less: a reset may have mended it since. */
#include "check/judge.h"

#include <inttypes.h>

static bool is_ours(const struct judge *judge, const char *address)
{
    for (enum part_kind kind = PART_ADAPTER; kind <= PART_BRIDGE; kind++)
        if (inventory_find(judge->inventory, kind, address))
            return true;
    return false;
}

static enum result_status weigh(const struct judge *judge, const struct part *lines)
{
    enum {
        MANY_CORRECTED = 100
    };
    const bool is_pcie = part_is(lines, TRAIT_TOPIC, "pcie");
    uint64_t gravity = part_number(lines, TRAIT_GRAVITY);
    if (is_pcie && gravity == GRAVITY_MINOR && part_number(lines, TRAIT_TIMES) >= MANY_CORRECTED)
        gravity = GRAVITY_SERIOUS;
    if (gravity && is_pcie && !is_ours(judge, part_text(lines, TRAIT_SOURCE)))
        gravity--;
    if (gravity && !part_number(lines, TRAIT_RECENT))
        gravity--;
    return gravity >= GRAVITY_FATAL ? RESULT_FAIL : gravity ? RESULT_WARN : RESULT_ADVICE;
}

static void judge_topic(struct judge *judge, const struct part *host, const char *topic,
                        const char *remedy)
{
    bool is_clean = true;
    if (!judge_needs(judge, host, TRAIT_LOG_LINES))
        return;
    VECTOR_EACH (lines, &judge->inventory->parts[PART_LOG]) {
        if (!part_is(*lines, TRAIT_TOPIC, topic))
            continue;
        const uint64_t times = part_number(*lines, TRAIT_TIMES);
        is_clean = false;
        judge->subject = part_text(*lines, TRAIT_SOURCE);
        judge_add(judge, weigh(judge, *lines),
                  judge_say(judge, "%" PRIu64 " line%s%s: %s", times,
                            times == 1 ? "" : "s, the last",
                            part_number(*lines, TRAIT_RECENT) ? "" : " over a day ago",
                            part_text(*lines, TRAIT_TEXT)),
                  "no errors",
                  judge_say(judge, "dmesg -T | grep -F %s  # %s",
                            judge_quote(judge, judge->subject), remedy));
    }
    if (is_clean)
        judge_add(judge, RESULT_PASS, "no errors", "no errors", NULL);
}

static void check_rdma(struct judge *judge, const struct part *host)
{
    judge_topic(judge, host, "rdma", "check the adapter's cable, cooling and firmware");
}

static void check_gpu(struct judge *judge, const struct part *host)
{
    judge_topic(judge, host, "gpu", "look the error up in the maker's list, and reset the GPU");
}

static void check_pcie(struct judge *judge, const struct part *host)
{
    judge_topic(judge, host, "pcie", "reseat the card or its riser");
}

const struct rule log_rules[] = {
    {"log.rdma", KIND(HOST), check_rdma, "the kernel has logged no error of an RDMA driver"},
    {"log.gpu", KIND(HOST), check_gpu, "the kernel has logged no GPU error (Xid)"},
    {"log.pcie", KIND(HOST), check_pcie, "the kernel has logged no PCIe error"},
    {0},
};
