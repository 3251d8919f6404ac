// SPDX-License-Identifier: GPL-2.0-or-later
/* Gives the terminal back even when ibtop crashes, or is ended by a signal that it doesn't handle.
 */
#ifndef IBTOP_TUI_RESCUE_H
#define IBTOP_TUI_RESCUE_H

#include <stdbool.h>
#include <termios.h>

/* After curses has started, and with its screen up. */
void rescue_arm(const struct termios *found);
void rescue_set_on_screen(bool on_screen);
void rescue_disarm(void);

#endif
