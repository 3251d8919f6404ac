// SPDX-License-Identifier: GPL-2.0-or-later
/* A row's health counters, for the views that show them. */
#ifndef IBTOP_TUI_COUNTERS_H
#define IBTOP_TUI_COUNTERS_H

#include "tui/ui.h"

/* Those that its device has. With `worst_first`, what is stuck or has grown leads. */
void counters_list(const struct row *row, bool worst_first, struct columns *list);
/* How much a counter calls for attention; 0 if not at all. */
int counters_weight(const struct cell *cell, enum metric_id metric);
enum ink counters_ink(const struct cell *cell, enum metric_id metric);
/* The command that would clear a stuck counter, or with METRIC_COUNT all; false if none is. */
bool counters_draw_stuck(struct ui *ui, struct rect line, const struct row *row,
                         enum metric_id metric);

enum counter_part {
    PART_RATE,
    PART_GROWTH,
    PART_TOTAL
};

/* NaN if unknown. */
double counters_part(const struct ui *ui, const struct row *row, const struct cell *cell,
                     enum counter_part part);
void counters_describe(const struct ui *ui, const struct row *row, const struct cell *cell,
                       enum counter_part part, struct field *field);

#endif
