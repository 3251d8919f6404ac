// SPDX-License-Identifier: GPL-2.0-or-later
/* ibtop and its subcommands: what each takes, and how one is run. */
#ifndef IBTOP_CLI_COMMAND_H
#define IBTOP_CLI_COMMAND_H

#include "cli/option.h"
#include "source/sysfs.h"

enum {
    EXIT_USAGE = 2
};

/* What every command gets. */
struct invocation {
    const struct command *command;
    void *
        *settings; /* for each of the command's groups, its zeroed struct as the options left it */
    struct operands operands;
    struct sysroot root;     /* --sysroot */
    const char *config_path; /* --config, or NULL */
    bool wants_help, wants_version;
};

struct command {
    const char *name; /* "" for the monitor */
    const char *summary;
    const char *usage;           /* what follows the name; a line for each form */
    const char *examples;        /* lines, each ending in a newline */
    const char *operand_choices; /* "a|b|c", for completion; or NULL */
    const struct option_group *const *groups;
    size_t group_count;
    bool takes_command; /* after "--"; otherwise what follows that is operands */
    bool one_dash;      /* takes "-name" for "--name" */
    /* If not 0, the exit status for bad usage and for an error, in place of 2 and 1. */
    int error_status;
    /* Sets the exit status and returns true, or returns false with an error to print. */
    bool (*run)(const struct invocation *invocation, int *status, struct error *error);
};

/* The monitor comes first; NULL ends the list. */
extern const struct command *const commands[];
/* --sysroot, --config, --help and --version. */
extern const struct option_group common_options;

/* The settings of one of the running command's groups. */
void *invocation_settings(const struct invocation *invocation, const struct option_group *group);
/* Runs the command that argv names, prints any error, and returns the exit status. */
int command_dispatch(int argc, char **argv);

#endif
