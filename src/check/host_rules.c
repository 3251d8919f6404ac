// SPDX-License-Identifier: GPL-2.0-or-later
/* What a job needs of the host: modules, device nodes and locked memory; and the site's commands.
 */
#include "check/port_use.h"

#include "base/number.h"
#include "model/link.h"

#include <string.h>

static bool has_infiniband(const struct judge *judge)
{
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT])
        if (part_is(*port, TRAIT_LAYER, link_layer_names[LAYER_INFINIBAND]))
            return true;
    return false;
}

/* None fails the host: kernels since 5.3 load them when a program asks, if they are installed. */
static void check_modules(struct judge *judge, const struct part *host)
{
    static const struct {
        const char *name, *purpose;
        enum result_status without;
        bool only_for_infiniband;
    } modules[] = {
        {"ib_uverbs", "loaded, as each RDMA program needs it", RESULT_WARN, false},
        {"rdma_ucm", "loaded, for programs that connect by IP address", RESULT_ADVICE, false},
        {"ib_umad", "loaded, for infiniband-diags and opensm", RESULT_ADVICE, true},
    };
    const char *dead = part_text(host, TRAIT_DEAD_ADAPTERS);
    if (*dead)
        judge_add(judge, RESULT_WARN,
                  judge_say(judge, "no RDMA device for the adapter at %s", dead),
                  "a driver for each InfiniBand adapter", "lspci -k -d ::0207; dmesg -l err");
    if (!judge->inventory->parts[PART_PORT].count || !judge_needs(judge, host, TRAIT_MODULES))
        return;
    for (size_t i = 0; i < LENGTH(modules); i++) {
        const bool is_loaded = strstr(part_text(host, TRAIT_MODULES), modules[i].name);
        judge->subject = modules[i].name;
        if (!modules[i].only_for_infiniband || has_infiniband(judge))
            judge_add(judge, pass_or(is_loaded, modules[i].without),
                      is_loaded ? "loaded" : "not loaded", modules[i].purpose,
                      judge_say(judge, "modprobe %s", modules[i].name));
    }
}

/* A container is often given only some of the host's adapters. */
static enum result_status weigh_no_access(const struct judge *judge)
{
    VECTOR_EACH (port, &judge->inventory->parts[PART_PORT])
        if (part_is(*port, TRAIT_NODE_ACCESS, "yes") && part_serves_jobs(judge, *port))
            return RESULT_WARN;
    return RESULT_FAIL;
}

static void check_access(struct judge *judge, const struct part *port)
{
    const struct part *host = inventory_host(judge->inventory);
    const char *node = part_text(port, TRAIT_NODE), *user = part_text(host, TRAIT_USER);
    const char *expected = "the user may read and write it";
    if (!part_serves_jobs(judge, port) || !judge_needs(judge, port, TRAIT_NODE_ACCESS))
        return;
    if (part_is(port, TRAIT_NODE_ACCESS, "yes"))
        judge_add(judge, RESULT_PASS, judge_say(judge, "%s may use %s", user, node), expected,
                  NULL);
    else if (part_is(port, TRAIT_NODE_ACCESS, "missing"))
        judge_add(judge, weigh_no_access(judge), judge_say(judge, "%s is missing", node), expected,
                  "udevadm trigger -s infiniband_verbs  # a container needs --device");
    else
        judge_add(judge, weigh_no_access(judge),
                  judge_say(judge, "%s, in the groups %s, may not use %s", user,
                            part_text(host, TRAIT_GROUPS), node),
                  expected,
                  *part_text(port, TRAIT_NODE_GROUP)
                      ? judge_say(judge, "usermod -aG %s %s  # then log in again",
                                  judge_quote_trait(judge, port, TRAIT_NODE_GROUP),
                                  judge_quote(judge, user))
                      : judge_say(judge, "chmod 0666 %s", judge_quote(judge, node)));
}

/* The limit doesn't bind root, and says little then about what a job will get. */
static void check_memlock(struct judge *judge, const struct part *host)
{
    enum {
        ENOUGH_BYTES = 1 << 30
    };
    char amount[NUMBER_TEXT_SIZE];
    if (!judge->inventory->parts[PART_PORT].count || !judge_needs(judge, host, TRAIT_MEMLOCK))
        return;
    const bool is_unlimited = part_is(host, TRAIT_MEMLOCK, "unlimited");
    const uint64_t bytes = part_number(host, TRAIT_MEMLOCK);
    judge_add(judge,
              pass_or(is_unlimited || bytes >= ENOUGH_BYTES,
                      part_is(host, TRAIT_USER, "root") ? RESULT_ADVICE : RESULT_WARN),
              is_unlimited ? "unlimited" : number_format_bytes(amount, (double)bytes),
              "unlimited, or 1 GB at least",
              "echo '* - memlock unlimited' > /etc/security/limits.d/rdma.conf  # and "
              "LimitMEMLOCK=infinity for slurmd");
}

static void check_command(struct judge *judge, const struct part *command)
{
    const char *text = part_text(command, TRAIT_TEXT);
    if (!judge_needs(judge, command, TRAIT_EXIT_STATUS))
        return;
    if (part_is(command, TRAIT_EXIT_STATUS, "0"))
        judge_add(judge, RESULT_PASS, text, "it succeeds", NULL);
    else
        judge_add(judge, RESULT_WARN,
                  judge_say(judge, "exit status %s%s%s", part_text(command, TRAIT_EXIT_STATUS),
                            *text ? ": " : "", text),
                  "it succeeds", "install what it runs, or mend it under [commands]");
}

const struct rule host_rules[] = {
    {"host.modules", KIND(HOST), check_modules, "the RDMA modules and drivers are loaded"},
    {"host.access", KIND(PORT), check_access, "the user's groups give access to the device nodes"},
    {"host.memlock", KIND(HOST), check_memlock, "the user may lock enough memory"},
    {"host.command", KIND(COMMAND), check_command, "each of the site's commands succeeds"},
    {0},
};
