// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/sender.h"

struct output *sender_new(metric_groups groups, metric_groups slow_groups, struct error *error)
{
    (void)groups, (void)slow_groups;
    error_needs_library(error, "--hosts", "jansson");
    return NULL;
}
