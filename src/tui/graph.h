// SPDX-License-Identifier: GPL-2.0-or-later
/* Bars, sparklines and plots. Time runs from left to right, one column for each period. */
#ifndef IBTOP_TUI_GRAPH_H
#define IBTOP_TUI_GRAPH_H

#include "tui/canvas.h"
#include "tui/trend.h"

struct plot {
    const struct trend *trend;
    const struct row *row;
    enum series series;
    double top; /* the value at the upper edge */
    enum ink ink;
};

/* `share` is from 0 to 1. Anything above 0 shows. */
void graph_bar(struct canvas *canvas, struct rect line, double share, enum ink ink);
/* Of any height. An unknown value is a dot, and a gap in a recording a broken line. */
void graph_plot(struct canvas *canvas, struct rect area, const struct plot *plot);
/* The highest of the latest `periods` values. */
double graph_highest(const struct plot *plot, int periods);
/* The least round number that is not below `value`, and whose half is round too. */
double graph_round_up(double value);
/* Marks how long ago the columns of a plot this wide were. */
void graph_time_axis(struct canvas *canvas, struct rect line, const struct trend *trend);

#endif
