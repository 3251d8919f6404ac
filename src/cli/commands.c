// SPDX-License-Identifier: GPL-2.0-or-later
/* The list of commands. */
#include "cli/command.h"

extern const struct command monitor_command, check_command, ping_command, bench_command;

const struct command *const commands[] = {&monitor_command, &check_command, &ping_command,
                                          &bench_command, NULL};
