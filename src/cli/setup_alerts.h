// SPDX-License-Identifier: GPL-2.0-or-later
/* The monitor's options and steps for alerts. */
#ifndef IBTOP_CLI_SETUP_ALERTS_H
#define IBTOP_CLI_SETUP_ALERTS_H

#include "cli/setup.h"

extern const struct option_group alert_options;

/* Refuses a mistyped --alert before any device or host is touched. */
setup_step setup_check_rules;
/* Adds the output, if the command line or the INI file has a rule. It needs the feed. */
setup_step setup_alerts;

#endif
