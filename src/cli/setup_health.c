// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/setup.h"

const struct option_group health_options = {"Health", NULL, 0, 0};

bool setup_health(struct setup *setup, struct error *error)
{
    (void)setup, (void)error;
    return true;
}
