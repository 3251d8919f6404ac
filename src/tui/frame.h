// SPDX-License-Identifier: GPL-2.0-or-later
/* The whole screen: the current view, and the lines around it. */
#ifndef IBTOP_TUI_FRAME_H
#define IBTOP_TUI_FRAME_H

#include "tui/ui.h"

/* Onto ui->canvas. */
void frame_draw(struct ui *ui, int width, int height);

/* In frame_bars.c: */
void frame_draw_title(struct ui *ui, struct rect line, bool names_view);
void frame_draw_tabs(struct ui *ui, struct rect line);
/* The keys, or in their place a prompt or a hint. */
void frame_draw_keys(struct ui *ui, struct rect line);

#endif
