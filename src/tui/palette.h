// SPDX-License-Identifier: GPL-2.0-or-later
/* How each ink looks: in the eight basic colours on the terminal's own background, or in none. */
#ifndef IBTOP_TUI_PALETTE_H
#define IBTOP_TUI_PALETTE_H

#include "tui/canvas.h"

#define NCURSES_WIDECHAR 1
#include <curses.h>

struct palette {
    attr_t attributes[INK_COUNT];
    short pairs[INK_COUNT];
};

/* After curses has started. */
void palette_init(struct palette *palette, bool wants_colour);

#endif
