// SPDX-License-Identifier: GPL-2.0-or-later
/* Numbers made to fit a column. They lose decimals, then take k, M, G or T, and are never cut. */
#ifndef IBTOP_TUI_FIGURE_H
#define IBTOP_TUI_FIGURE_H

#include "model/display.h"

/* `value` is in the unit that is shown. */
const char *figure_fit(char out[NUMBER_TEXT_SIZE], double value, unsigned decimals, int width);
/* As the stream prints it, if that fits. `value` is in base units. */
const char *figure_of_metric(char out[NUMBER_TEXT_SIZE], enum metric_id metric, enum units units,
                             double value, int width);

#endif
