// SPDX-License-Identifier: GPL-2.0-or-later
/* The keys of [bench]. */
#include "config/config.h"

static const struct config_key keys[] = {
    {"p2p_command", CONFIG_COMMAND},
    {"allreduce_command", CONFIG_COMMAND},
};
const struct config_section bench_section = CONFIG_SECTION("bench", keys);
