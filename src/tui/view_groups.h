// SPDX-License-Identifier: GPL-2.0-or-later
/* What the map shares with the list of hosts. */
#ifndef IBTOP_TUI_VIEW_GROUPS_H
#define IBTOP_TUI_VIEW_GROUPS_H

#include "tui/ui.h"

void view_groups_add_entries(struct ui *ui);
void view_groups_add_columns(const struct ui *ui, struct column_set *columns);
void view_groups_open(struct ui *ui, const struct entry *entry);
const char *view_groups_explain(const struct ui *ui);

#endif
