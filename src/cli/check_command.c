// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/command.h"

static bool run(const struct invocation *invocation, int *status, struct error *error)
{
    (void)invocation, *status = 1;
    return error_set(error, "not built yet");
}

const struct command check_command = {
    .name = "check", .summary = "", .usage = "", .examples = "", .run = run};
