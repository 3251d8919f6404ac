// SPDX-License-Identifier: GPL-2.0-or-later
/* --hosts, --job, --launcher and --remote-ibtop, for each command that works on many hosts. */
#ifndef IBTOP_CLI_LAUNCH_OPTIONS_H
#define IBTOP_CLI_LAUNCH_OPTIONS_H

#include "cli/option.h"
#include "cluster/cluster.h"

/* For the table of a group whose settings start with a struct cluster_request. */
// clang-format off
#define LAUNCH_OPTION_SPECS                                                                        \
    {"hosts", 0, "LIST", option_texts, offsetof(struct cluster_request, hosts),                    \
     "these hosts: 'gpu[01-64],login1', or @FILE with a name first on each line"},                 \
    {"job", 0, "ID", option_text, offsetof(struct cluster_request, job),                           \
     "the nodes of this Slurm job"},                                                               \
    {"launcher", 0, "auto|pdsh|clush|srun", option_choice,                                         \
     offsetof(struct cluster_request, launcher), "what starts ibtop on the hosts (auto)"},         \
    {"remote-ibtop", 0, "FILE", option_text, offsetof(struct cluster_request, program),            \
     "ibtop's path on the hosts (the same as here, or else by PATH)"}
// clang-format on

/* Its settings are a struct cluster_request. */
extern const struct option_group launch_options;

#endif
