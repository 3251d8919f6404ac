// SPDX-License-Identifier: GPL-2.0-or-later
/* What a COMMAND changes in the rest of the run. monitor_command.c runs it. */
#include "cli/setup.h"

#include "output/digest.h"

bool setup_wrap(struct setup *setup, struct error *error)
{
    (void)error;
    if (!setup->invocation->operands.command)
        return true;
    session_add_output(&setup->session, digest_new(&setup->style, DIGEST_FINDINGS));
    if (!setup->stream_asked)
        setup->format = FORMAT_NONE;
    return true;
}
