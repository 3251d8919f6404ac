// SPDX-License-Identifier: GPL-2.0-or-later
/* A row's health counters, for the views that show them. */
#ifndef IBTOP_TUI_COUNTERS_H
#define IBTOP_TUI_COUNTERS_H

#include "tui/ui.h"

enum {
    CLEARING_SIZE = 400
};

/* Those that its device has. With `worst_first`, what is stuck or has grown leads. */
void counters_list(const struct row *row, bool worst_first, struct columns *list);
/* How much a counter calls for attention; 0 if not at all. */
int counters_weight(const struct cell *cell, enum metric_id metric);
enum ink counters_ink(const struct cell *cell, enum metric_id metric);
/* The command that would clear the row's stuck counters. ibtop never runs it. */
const char *counters_clearing_command(char out[CLEARING_SIZE], const struct row *row);

enum counter_part {
    PART_RATE,
    PART_GROWTH,
    PART_TOTAL
};

/* NaN if unknown. */
double counters_part(const struct ui *ui, const struct row *row, const struct cell *cell, enum counter_part part);
void counters_describe(const struct ui *ui, const struct row *row, const struct cell *cell,
                       enum counter_part part, struct field *field);

#endif
