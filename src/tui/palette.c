// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/palette.h"

enum {
    OWN = -1
};

/* No white, black or blue text on the terminal's own background: each is lost on some terminal. */
static const struct {
    short foreground, background;
    attr_t with_colour, without;
} looks[INK_COUNT] = {
    [INK_PLAIN] = {OWN, OWN, A_NORMAL, A_NORMAL},
    [INK_DIM] = {OWN, OWN, A_DIM, A_DIM},
    [INK_STRONG] = {OWN, OWN, A_BOLD, A_BOLD},
    [INK_RX] = {COLOR_CYAN, OWN, A_NORMAL, A_NORMAL},
    [INK_TX] = {COLOR_MAGENTA, OWN, A_NORMAL, A_NORMAL},
    [INK_GOOD] = {COLOR_GREEN, OWN, A_NORMAL, A_NORMAL},
    [INK_BUSY] = {COLOR_YELLOW, OWN, A_NORMAL, A_NORMAL},
    [INK_WARNING] = {COLOR_YELLOW, OWN, A_NORMAL, A_BOLD},
    [INK_FAULT] = {COLOR_RED, OWN, A_BOLD, A_BOLD},
    [INK_ACCENT] = {COLOR_CYAN, OWN, A_NORMAL, A_BOLD},
    [INK_HEADING] = {COLOR_BLACK, COLOR_GREEN, A_NORMAL, A_BOLD | A_UNDERLINE},
    [INK_SELECTED] = {COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_REVERSE},
    [INK_NOTICE] = {COLOR_BLACK, COLOR_YELLOW, A_NORMAL, A_REVERSE},
    [INK_HEAT] = {OWN, OWN, A_DIM, A_DIM},
    {COLOR_BLUE, OWN, A_BOLD, A_NORMAL},
    {COLOR_CYAN, OWN, A_NORMAL, A_NORMAL},
    {COLOR_GREEN, OWN, A_NORMAL, A_NORMAL},
    {COLOR_YELLOW, OWN, A_NORMAL, A_NORMAL},
    [INK_TILE] = {OWN, OWN, A_DIM, A_DIM},
    {COLOR_WHITE, COLOR_BLUE, A_NORMAL, A_NORMAL},
    {COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_NORMAL},
    {COLOR_BLACK, COLOR_GREEN, A_NORMAL, A_BOLD},
    {COLOR_BLACK, COLOR_YELLOW, A_NORMAL, A_REVERSE},
};

void palette_init(struct palette *palette, bool wants_colour)
{
    const bool has_colour =
        wants_colour && has_colors() && start_color() == OK && use_default_colors() == OK;
    for (int ink = 0; ink < INK_COUNT; ink++) {
        const bool coloured =
            has_colour && looks[ink].foreground != OWN &&
            init_pair((short)ink, looks[ink].foreground, looks[ink].background) == OK;
        palette->pairs[ink] = (short)(coloured ? ink : 0);
        palette->attributes[ink] = has_colour ? looks[ink].with_colour : looks[ink].without;
    }
}
