// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/setup.h"

const struct option_group export_options = {"Alerts and Prometheus", NULL, 0, 0};

bool setup_export(struct setup *setup, struct error *error)
{
    (void)setup, (void)error;
    return true;
}
