// SPDX-License-Identifier: GPL-2.0-or-later
/* Panels about one row: who it is, and its graphs. */
#ifndef IBTOP_TUI_DETAIL_H
#define IBTOP_TUI_DETAIL_H

#include "tui/graph.h"
#include "tui/ui.h"

enum {
    DETAIL_GRAPH_LEAST_LINES = 6,
    DETAIL_GRAPH_MOST_LINES = 20
};

/* For a view whose entries are ports or links: their graphs below, and their counters on Enter. */
#define DETAIL_OF_TRAFFIC                                                                          \
    .draw_detail = detail_draw_traffic, .detail_least = DETAIL_GRAPH_LEAST_LINES,                  \
    .detail_most = DETAIL_GRAPH_MOST_LINES, .open = ui_open_counters

/* A frame with the row's name and as much of its identity as fits. Returns what is inside. */
struct rect detail_frame(struct ui *ui, struct rect area, const struct row *row);
/* Why the row has no numbers or isn't up; NULL if all is well. */
const char *detail_trouble(const struct ui *ui, const struct row *row);
/* Each known fact, as "label value", over as many lines as the area has. */
void detail_draw_facts(struct ui *ui, struct rect area, const struct row *row);
/* A plot with its axis on the left, in steps of `divisor`, and times on the line below the area. */
void detail_draw_plot(struct ui *ui, struct rect area, struct plot plot, double divisor,
                      const char *unit);
/* The entry's rx and tx; a view's `draw_detail`. */
void detail_draw_traffic(struct ui *ui, struct rect area, const struct entry *entry);
/* A small graph of use for each entry. */
void detail_draw_gallery(struct ui *ui, struct rect area);

#endif
