// SPDX-License-Identifier: GPL-2.0-or-later
/* The colours of reports and messages on a terminal. */
#ifndef IBTOP_BASE_COLOUR_H
#define IBTOP_BASE_COLOUR_H

#include "base/buffer.h"

#include <stdbool.h>

enum colour {
    COLOUR_NONE,
    COLOUR_GOOD,
    COLOUR_FAINT,
    COLOUR_NOTE,
    COLOUR_WARNING,
    COLOUR_FAULT
};

/* Whether `fd` is a terminal on which colour is welcome. */
bool colour_is_wanted(int fd);
void colour_add(struct buffer *out, bool is_wanted, enum colour colour, const char *text);

#endif
