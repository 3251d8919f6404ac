// SPDX-License-Identifier: GPL-2.0-or-later
/* `ibtop check --run`: puts the network under load, and adds what that shows to the report. */
#ifndef IBTOP_CLI_CHECK_RUN_H
#define IBTOP_CLI_CHECK_RUN_H

#include "check/result.h"
#include "cli/command.h"
#include "cluster/cluster.h"
#include "config/config.h"
#include "source/log_folder.h"

/* --run, and what its steps need. */
extern const struct option_group check_run_options;

struct check_run_setting {
    const struct invocation *invocation; /* of a command that has check_run_options */
    const struct config *config;
    const struct cluster *cluster; /* NULL for this host alone */
    const char *host;              /* this host's name in the report */
    struct log_folder *log;
};

bool check_run_is_requested(const struct invocation *invocation);
/* Fails if --hostfile or --force comes without --run. */
bool check_run_check_options(const struct invocation *invocation, struct error *error);
/*
 * Call it after the checks: if the report holds a failure, it skips each step. A step that is
 * interrupted or can't start is a skip with its cause, and leaves the report incomplete.
 */
void check_run(const struct check_run_setting *setting, struct report *report);

#endif
