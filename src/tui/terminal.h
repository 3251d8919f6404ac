// SPDX-License-Identifier: GPL-2.0-or-later
/* The terminal, through curses: it shows a canvas, and gives keys. There is only one. */
#ifndef IBTOP_TUI_TERMINAL_H
#define IBTOP_TUI_TERMINAL_H

#include "base/error.h"
#include "tui/keys.h"

struct terminal;

/* Takes the terminal on stdout. Keys come from the terminal even if stdin is a pipe. */
struct terminal *terminal_open(struct error *error);
/* Leaves it as it was found. Takes NULL too. */
void terminal_close(struct terminal *terminal);

enum terminal_mode {
    TERMINAL_AS_FOUND,
    TERMINAL_LINES, /* the ordinary screen, but keys come at once and unseen */
    TERMINAL_SCREEN
};

void terminal_set_mode(struct terminal *terminal, enum terminal_mode mode);
/* Readable when there are keys. */
int terminal_keyboard(const struct terminal *terminal);
/* False if no key is waiting. */
bool terminal_read(struct terminal *terminal, struct input *input);
/* Takes on the window's size, and returns it. */
struct rect terminal_measure(struct terminal *terminal);
/* Makes ready the cells that have changed; with `all`, clears the screen first. */
void terminal_show(struct terminal *terminal, const struct canvas *canvas, bool all);
/* Sends as much of that as it takes now. Returns a descriptor to poll for the rest, or -1. */
int terminal_send(struct terminal *terminal);

#endif
