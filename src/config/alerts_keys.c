// SPDX-License-Identifier: GPL-2.0-or-later
/* The keys of [alerts]. */
#include "config/config.h"

static const struct config_key keys[] = {
    {"alert", CONFIG_REPEATS},
    {"on_alert", CONFIG_COMMAND},
    {"alert_timeout", 0},
    {"syslog", 0},
};
const struct config_section alerts_section = CONFIG_SECTION("alerts", keys);
