// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/setup.h"

const struct option_group record_options = {"History", NULL, 0, 0};

bool setup_replay(struct setup *setup, struct error *error)
{
    (void)setup, (void)error;
    return true;
}

bool setup_recording(struct setup *setup, struct error *error)
{
    (void)setup, (void)error;
    return true;
}
