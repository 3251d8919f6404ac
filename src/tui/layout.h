// SPDX-License-Identifier: GPL-2.0-or-later
/* Where things go: pure functions from sizes and needs to rectangles. */
#ifndef IBTOP_TUI_LAYOUT_H
#define IBTOP_TUI_LAYOUT_H

#include "tui/canvas.h"

struct layout_needs {
    int width, height;
    int list_lines;                /* with its heading and totals */
    int detail_least, detail_most; /* 0 for no panel */
    int finding_lines;
    bool has_gallery, has_timeline;
};

/* From top to bottom. A part that is left out has no height. */
struct layout {
    struct rect title, tabs, list, detail, gallery, findings, timeline, keys;
};

struct column_size {
    int least; /* 0 hides the column */
    int full;  /* at which nothing is cut */
    int most;  /* above `full`: it takes a share of what is left, up to this */
    int rank;  /* from 0 to 9: the lowest gets room first; 0 is never dropped */
};

struct grid {
    int across, down;
};

/* The most lines that findings get on a screen this high. */
int layout_finding_lines(int height);
struct layout layout_screen(const struct layout_needs *needs);
/* Sets each column's width, 0 if it is dropped. One blank stands between columns. */
void layout_columns(const struct column_size *sizes, size_t count, int width, int *widths);
/* The first line to show, as near to `top` as it can be with the cursor in sight. */
int layout_scroll(int top, int cursor, int count, int lines);
/* For `count` tiles of at least this size, or for as many as fit. */
struct grid layout_grid(struct rect area, int count, int least_width, int least_height);
/* Tiles go from left to right, then down, and together fill the area. */
struct rect layout_tile(struct rect area, struct grid grid, int index);

#endif
