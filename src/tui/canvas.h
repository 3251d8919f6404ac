// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * A grid of characters that the screens draw on. It knows no terminal, clips all that it is given,
 * and takes no control character, so nothing drawn can move the cursor or bend a column.
 */
#ifndef IBTOP_TUI_CANVAS_H
#define IBTOP_TUI_CANVAS_H

#include "base/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <wchar.h>

struct rect {
    int x, y, width, height;
};

/* What a character means. The terminal chooses the colour, or an attribute in its place. */
enum ink {
    INK_PLAIN,
    INK_DIM,
    INK_STRONG,
    INK_RX,
    INK_TX,
    INK_GOOD,
    INK_BUSY,
    INK_WARNING,
    INK_FAULT,
    INK_ACCENT,
    INK_HEADING,
    INK_SELECTED,
    INK_NOTICE,
    INK_HEAT,                /* five steps, as text */
    INK_TILE = INK_HEAT + 5, /* the same five, as backgrounds */
    INK_COUNT = INK_TILE + 5
};

enum align {
    ALIGN_LEFT,
    ALIGN_RIGHT,
    ALIGN_CENTRE,
    ALIGN_NAME /* left; one that is too long loses its middle, since names differ at their ends */
};

struct glyph {
    wchar_t code; /* 0 in the second half of a wide character */
    enum ink ink;
};

/* A zeroed canvas is empty, and draws in ASCII. */
struct canvas {
    int width, height;
    bool unicode;
    struct glyph *glyphs;
};

static inline int int_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int int_max(int a, int b)
{
    return a > b ? a : b;
}

static inline int int_clamp(int value, int least, int most)
{
    return int_max(least, int_min(value, most));
}

/* One line of an area; it has no width if the area has no such line. */
static inline struct rect rect_line(struct rect area, int line)
{
    return (struct rect){area.x, area.y + line, line >= 0 && line < area.height ? area.width : 0,
                         1};
}

/* These cut a part off an area, and return the part. */
struct rect rect_take_top(struct rect *area, int lines);
struct rect rect_take_bottom(struct rect *area, int lines);
struct rect rect_take_left(struct rect *area, int columns);
struct rect rect_take_right(struct rect *area, int columns);

/* Blanks it, at this size. */
void canvas_reset(struct canvas *canvas, int width, int height);
void canvas_free(struct canvas *canvas);
/* One character of one column. Outside UTF-8, lines and blocks become their ASCII likeness. */
void canvas_put(struct canvas *canvas, int x, int y, wchar_t code, enum ink ink);
void canvas_fill(struct canvas *canvas, struct rect area, wchar_t code, enum ink ink);
/* Changes the ink of what is already there. */
void canvas_tint(struct canvas *canvas, struct rect line, enum ink ink);
/* Draws a frame, and returns what is inside it. */
struct rect canvas_box(struct canvas *canvas, struct rect area);

/* The columns that the text takes. */
int canvas_measure(const struct canvas *canvas, const char *text);
void canvas_text(struct canvas *canvas, struct rect line, enum align align, enum ink ink,
                 const char *text);
/* Draws at the start of `line`, which then is the rest. What doesn't fit is cut. */
void canvas_add(struct canvas *canvas, struct rect *line, enum ink ink, const char *format, ...)
    PRINTF_LIKE(4);
/* The same, but only if all of it fits. */
bool canvas_offer(struct canvas *canvas, struct rect *line, enum ink ink, const char *format, ...)
    PRINTF_LIKE(4);
/* Breaks the text at spaces. Returns the lines that all of it needs; a height of 0 only counts. */
int canvas_wrap(struct canvas *canvas, struct rect area, enum ink ink, const char *text);

#endif
