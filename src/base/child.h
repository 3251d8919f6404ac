// SPDX-License-Identifier: GPL-2.0-or-later
/* Starting other programs, and hearing of their end from the loop. */
#ifndef IBTOP_BASE_CHILD_H
#define IBTOP_BASE_CHILD_H

#include "base/error.h"

#include <sys/types.h>

enum {
    CHILD_INHERIT = 0,
    CHILD_NULL = -1
};

struct child_setup {
    const char *const *argv;        /* argv[0] is looked up in PATH */
    const char *const *environment; /* "NAME=value" to add, ending in NULL; or NULL */
    int input, output, errors;      /* a descriptor above 2, CHILD_INHERIT or CHILD_NULL */
    bool own_group;                 /* out of reach of the terminal's Ctrl-C; kill(-pid) ends it */
    int orphan_signal;              /* what it gets if ibtop dies first, or 0 */
};

struct child {
    pid_t pid;
    int exit_fd; /* readable once it has ended */
};

/* On failure errno is the cause: ENOENT for a program that isn't installed. Main thread only. */
bool child_start(struct child *child, const struct child_setup *setup, struct error *error);
/* Waits for the end, and returns the status as a shell gives it: 128 + N after signal N. */
int child_finish(struct child *child);
/* Lets a child run on by itself. */
void child_abandon(struct child *child);
bool child_is_installed(const char *program);

#endif
