// SPDX-License-Identifier: GPL-2.0-or-later
/* Where a replay stands in its recording. */
#ifndef IBTOP_TUI_TIMELINE_H
#define IBTOP_TUI_TIMELINE_H

#include "tui/ui.h"

struct span {
    int64_t first_ns, last_ns;
};

struct span timeline_span(const struct ui *ui);
void timeline_draw(struct ui *ui, struct rect line);
/* A time as -s takes it, or a duration after + or - from `now_ns`. */
bool timeline_parse(const char *text, int64_t now_ns, struct span span, int64_t *wall_ns);

#endif
