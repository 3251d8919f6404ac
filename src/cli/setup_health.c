// SPDX-License-Identifier: GPL-2.0-or-later
/* The probes for GPUs and processes, and --findings. */
#include "cli/setup.h"

#include "output/finding_log.h"
#include "sample/sampler.h"
#include "source/gpu_probe.h"
#include "source/process_probe.h"

struct health_settings {
    bool findings;
};

static const struct option_spec table[] = {
    {"findings", 0, NULL, option_flag, offsetof(struct health_settings, findings),
     "say on stderr when a slow link, back-pressure, errors and the like start and end"},
};
const struct option_group health_options = OPTION_GROUP("Health", table, struct health_settings);

static enum gpu_interest interest_in_gpus(const struct setup *setup)
{
    const metric_groups shown = columns_groups(&setup->style.columns);
    if (setup->wants_screen)
        return GPUS_ANNOUNCED;
    if (shown == GROUP_BIT(GROUP_GPU))
        return GPUS_ALONE;
    return shown & GROUP_BIT(GROUP_GPU) ? GPUS_SHOWN : GPUS_IF_ASKED;
}

static bool add_probes(const struct setup *setup, struct error *error)
{
    const struct sysroot *root = &setup->invocation->root;
    const bool shows_processes =
        setup->wants_screen || (columns_groups(&setup->style.columns) & GROUP_BIT(GROUP_PROCESSES));
    /* Each probe owns what it points to, so this one gets a selection of its own. */
    struct setup own = {.invocation = setup->invocation};
    const bool selected = setup_selection(&own, error);
    sampler_add(setup->sampler, process_probe_new(root, &own.selection, shows_processes));
    sampler_add(setup->sampler, gpu_probe_new(root, interest_in_gpus(setup)));
    return selected;
}

bool setup_health(struct setup *setup, struct error *error)
{
    const struct health_settings *settings =
        invocation_settings(setup->invocation, &health_options);
    if (settings->findings)
        session_add_output(&setup->session, finding_log_new(&setup->style));
    return !setup->sampler || setup->is_demo || add_probes(setup, error);
}
