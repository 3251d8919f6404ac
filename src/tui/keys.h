// SPDX-License-Identifier: GPL-2.0-or-later
/* The one table of keys. It runs them, and writes the help and the line at the bottom. */
#ifndef IBTOP_TUI_KEYS_H
#define IBTOP_TUI_KEYS_H

#include "tui/ui.h"

/* A key is a character, or one of these. */
enum press {
    PRESS_REPAINT = 'L' - '@',
    PRESS_ERASE_LINE = 'U' - '@',
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 27,
    PRESS_ERASE = 127,
    PRESS_UP = 0x110000,
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_BACK_TAB,
    PRESS_F1,
    PRESS_F4,
    PRESS_F6,
    PRESS_F10,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
    PRESS_CLICK,
    PRESS_OTHER
};

struct input {
    int key;
    int x, y; /* of a click */
};

enum key_scope {
    SCOPE_ALWAYS,
    SCOPE_LIVE,
    SCOPE_REPLAY,
    SCOPE_CLUSTER,
    SCOPE_FABRIC
};

struct stroke {
    int keys[3];
    action *act;
    int argument;
};

/* One line of the help. */
struct binding {
    const char *label, *help;
    enum key_scope scope;
    struct stroke strokes[TAB_COUNT];
    /* For the bottom line, where a click does what the first stroke does: */
    const char *short_label, *short_help;
    int rank;                            /* as a column's */
    bool (*is_apt)(const struct ui *ui); /* optional */
};

extern const struct binding bindings[];
extern const size_t binding_count;

bool keys_apply_here(const struct ui *ui, const struct binding *binding);
void keys_handle(struct ui *ui, struct input input);

#endif
