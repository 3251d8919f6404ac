// SPDX-License-Identifier: GPL-2.0-or-later
/* Shell completion, from the option and metric tables. The shells' scripts only pass the words. */
#ifndef IBTOP_CLI_COMPLETE_H
#define IBTOP_CLI_COMPLETE_H

#include "cli/command.h"

/*
 * `words` are the command line's, from the one after "ibtop" to the one being typed. Prints a
 * candidate a line, or ":file", ":dir" or ":command" for the shell's own completion.
 */
void complete_print(const struct command *command, char *const *words, size_t count);

#endif
