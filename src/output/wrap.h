// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that runs a command once the ports have been read, and ends the run when it ends. */
#ifndef IBTOP_OUTPUT_WRAP_H
#define IBTOP_OUTPUT_WRAP_H

#include "output/format.h"

/* `argv` and `style` must outlive it. */
struct output *wrap_new(char *const *argv, const struct style *style);
bool wrap_has_started(struct output *output);
/*
 * For after the session, however that went: runs the command if it hasn't run, waits for it, prints
 * the report, and returns the status as a shell gives it.
 */
int wrap_conclude(struct output *output, struct session *session);

#endif
