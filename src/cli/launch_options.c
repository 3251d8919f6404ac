// SPDX-License-Identifier: GPL-2.0-or-later
#include "cli/launch_options.h"

static const struct option_spec table[] = {LAUNCH_OPTION_SPECS};
const struct option_group launch_options =
    OPTION_GROUP("Many hosts", table, struct cluster_request);
