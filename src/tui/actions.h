// SPDX-License-Identifier: GPL-2.0-or-later
/* What keys and clicks do. */
#ifndef IBTOP_TUI_ACTIONS_H
#define IBTOP_TUI_ACTIONS_H

#include "tui/ui.h"

/* Moving: the argument is a direction, or a number of entries. */
action action_move, action_turn_page, action_go_to_end, action_move_sideways;
/* The argument is a position in the list; a click on the selected entry opens it. */
action action_click_entry;
action action_open, action_go_back;
/* The argument is an enum tab, a direction, and an enum view_id. */
action action_show_tab, action_cycle_tab, action_group_as;
/* The argument is a column, and a direction. */
action action_sort_by, action_cycle_sort;
action action_reverse_sort, action_cycle_grouping, action_cycle_measure, action_open_switch;
action action_toggle_help, action_toggle_driver, action_ask_filter;
bool action_can_group_as(const struct ui *ui, enum view_id view);

/* In actions_run.c, those that steer the run. Some take a direction. */
action action_toggle_pause, action_change_pace, action_cycle_units, action_zero;
action action_stream, action_repaint, action_quit;
action action_step, action_skip, action_ask_time;
/* The argument is a column of the screen, on the timeline. */
action action_jump_to_column;
/* Jumps to the time that was typed. */
void action_jump_to_typed(struct ui *ui);

#endif
