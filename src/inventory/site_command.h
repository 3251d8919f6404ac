// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a site's own commands, side by side, and keeps what each wrote as a fact. */
#ifndef IBTOP_INVENTORY_SITE_COMMAND_H
#define IBTOP_INVENTORY_SITE_COMMAND_H

#include "base/loop.h"
#include "model/inventory.h"

enum {
    SITE_COMMAND_COUNT_MAX = 64,
    SITE_COMMAND_TIMEOUT_S = 20
};

/*
 * Each of `commands` is "NAME=COMMAND". One that the inventory has already is not run again. It
 * fails only on an interrupt, which ends them and all that they started.
 */
bool site_commands_run(const struct strings *commands, struct loop *loop,
                       struct inventory *inventory, struct error *error);

#endif
