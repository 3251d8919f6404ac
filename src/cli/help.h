// SPDX-License-Identifier: GPL-2.0-or-later
/* --help, written from the option tables. */
#ifndef IBTOP_CLI_HELP_H
#define IBTOP_CLI_HELP_H

#include "cli/command.h"

void help_print(const struct command *command);

#endif
