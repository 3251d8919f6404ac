// SPDX-License-Identifier: GPL-2.0-or-later
/* How a cell takes in raw values and ends a period. For model/ alone; row.h has the struct. */
#ifndef IBTOP_MODEL_CELL_H
#define IBTOP_MODEL_CELL_H

#include "model/row.h"

/* The step from `last` to a datum, which then becomes `last`. */
struct step cell_advance(struct last_count *last, const struct reading *reading,
                         const struct datum *datum);
/* Adds a step to the period. A period is known if any of its steps is. */
void cell_add_step(struct cell *cell, uint64_t period, const struct step *step);
void cell_add_level(struct cell *cell, uint64_t period, enum metric_kind kind, double level,
                    double seconds);
void cell_close_period(struct cell *cell, int64_t wall_ns);
void cell_forget_counts(struct cell *cell);
void cell_zero(struct cell *cell);

#endif
