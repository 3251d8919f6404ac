// SPDX-License-Identifier: GPL-2.0-or-later
/* ibtop without a subcommand. */
#include "base/message.h"
#include "cli/setup_alerts.h"
#include "output/wrap.h"

#include <stdio.h>

/* Outputs finish in the order of their adding: the screen must be gone before a summary prints. */
static setup_step *const steps[] = {
    setup_selection, setup_timing, setup_style,  setup_check_rules, setup_replay,
    setup_hosts,     setup_fabric, setup_local,  setup_recording,   setup_alerts,
    setup_export,    setup_wrap,   setup_stream, setup_health,      setup_screen,
};

static bool run_steps(struct setup *setup, struct error *error)
{
    for (size_t i = 0; i < LENGTH(steps) && !setup->is_done; i++)
        if (!steps[i](setup, error))
            return false;
    return setup->is_done || session_run(&setup->session, error);
}

/* Only bad usage keeps the command from running: a job must not fail because its monitor did. */
static bool run_around(struct setup *setup, char *const *command, struct error *error)
{
    if (!*command)
        return error_usage(error, "no command follows '--'");
    struct output *wrap = wrap_new(command, &setup->style);
    session_add_output(&setup->session, wrap);
    const bool succeeded = run_steps(setup, error);
    if (!succeeded && error->usage && !wrap_has_started(wrap))
        return false;
    if (!succeeded)
        message(MESSAGE_ERROR, "%s", error->text);
    fflush(stdout);
    setup->session.status = wrap_conclude(wrap, &setup->session);
    return true;
}

static bool run(const struct invocation *invocation, int *status, struct error *error)
{
    struct setup setup = {.invocation = invocation};
    char *const *command = invocation->operands.command;
    const bool succeeded =
        session_init(&setup.session, error) &&
        (command ? run_around(&setup, command, error) : run_steps(&setup, error));
    *status = setup.session.status;
    session_free(&setup.session);
    spec_free(&setup.selection.spec);
    return succeeded;
}

static const struct option_group *const groups[] = {
    &port_options,  &timing_options, &stream_options, &health_options, &record_options,
    &alert_options, &export_options, &fabric_options, &cluster_options};

const struct command monitor_command = {
    .name = "",
    .summary = "sar and top for InfiniBand and RoCE: a live screen on a terminal, else a stream.",
    .usage = "[OPTIONS] [SPEC] [INTERVAL [COUNT]]\n"
             "[OPTIONS] [SPEC] -- COMMAND...\n"
             "check|ping|bench [OPTIONS]\n",
    .examples = "ibtop                               every port, live\n"
                "ibtop 'mlx5_0:1-3;mlx5_1:2' 1 10    these ports, 10 samples a second apart\n"
                "ibtop -d mlx5_0 -q -t 3600 > log    log one port for an hour\n"
                "ibtop -q -o night.db                record; replay with: ibtop -f night.db\n"
                "ibtop -q --alert 'ifutil > 80 for 30s' --format none\n"
                "ibtop --listen 9684 --format none   a Prometheus exporter\n"
                "ibtop -- ./train.sh                 what the ports carried while it ran\n"
                "ibtop --fabric                      every link of the InfiniBand subnet\n"
                "ibtop --hosts 'gpu[01-64]'          the ports of many hosts\n"
                "ibtop --demo                        a simulated training node\n",
    .groups = groups,
    .group_count = LENGTH(groups),
    .takes_command = true,
    .run = run,
};
