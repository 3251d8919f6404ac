// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the --on-alert command for each event, beside the loop and never in its way. */
#ifndef IBTOP_ALERT_HOOKS_H
#define IBTOP_ALERT_HOOKS_H

#include "base/loop.h"
#include "base/memory.h"

struct hook_setup {
    const char *command; /* for /bin/sh */
    int64_t timeout_ns;
    bool silent; /* its output is dropped; otherwise it goes to stderr */
};

struct hooks;

struct hooks *hooks_new(struct loop *loop, const struct hook_setup *setup);
/* Takes over `environment` ("NAME=value"). Events with the same `key` run one after another. */
void hooks_add(struct hooks *hooks, uint64_t key, struct strings *environment);
/* Steps the loop while hooks are left and keep ending; only for a moment once `*interrupted`. */
void hooks_drain(struct hooks *hooks, const bool *interrupted);
/* Kills what still runs, and says what was left undone. */
void hooks_free(struct hooks *hooks);

#endif
