// SPDX-License-Identifier: GPL-2.0-or-later
/* What a COMMAND changes in the rest of the run. monitor_command.c runs it. */
#include "cli/setup.h"

bool setup_wrap(struct setup *setup, struct error *error)
{
    char *const *command = setup->invocation->operands.command;
    if (!command)
        return true;
    if (setup->session.feed->is_replay)
        return error_usage(error, "a replay shows the past; leave out -f, or the command");
    if (!setup->stream_asked)
        setup->format = FORMAT_NONE;
    return true;
}
