// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/setup.h"

bool setup_screen(struct setup *setup, struct error *error)
{
    (void)setup, (void)error;
    return true;
}
