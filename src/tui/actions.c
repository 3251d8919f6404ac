// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/actions.h"

#include <limits.h>

void action_move(struct ui *ui, int entries)
{
    list_select(ui, ui_state(ui)->cursor + entries);
}

void action_turn_page(struct ui *ui, int direction)
{
    const int entries = direction * int_max(ui->list.page, 1);
    ui_state(ui)->top += entries;
    action_move(ui, entries);
}

void action_go_to_end(struct ui *ui, int direction)
{
    list_select(ui, direction < 0 ? -1 : INT_MAX);
}

void action_move_sideways(struct ui *ui, int direction)
{
    if (ui->list.stride)
        action_move(ui, direction * ui->list.stride);
    else if (ui_playback(ui))
        action_step(ui, direction);
    else
        action_cycle_tab(ui, direction);
}

void action_click_entry(struct ui *ui, int position)
{
    if (position == ui_state(ui)->cursor && ui_state(ui)->followed)
        action_open(ui, 0);
    else
        list_select(ui, position);
}

void action_open(struct ui *ui, int unused)
{
    (void)unused;
    if (ui_view(ui)->open && list_selected(ui))
        ui_view(ui)->open(ui, list_selected(ui));
}

void action_go_back(struct ui *ui, int unused)
{
    (void)unused;
    if (*ui_state(ui)->filter)
        *ui_state(ui)->filter = '\0';
    else if (ui->trail_length)
        ui->view = ui->trail[--ui->trail_length];
    ui->list_is_stale = true;
}

void action_show_tab(struct ui *ui, int tab)
{
    static const char *const absences[TAB_COUNT] = {
        [TAB_PORTS] = "These are a fabric's links; they are under 5",
        [TAB_PROCESSES] = "Processes are shown for this host's own ports",
        [TAB_GPUS] = "No GPU was found",
        [TAB_FABRIC] = "For the whole cluster, start ibtop with --fabric or --hosts",
    };
    if (!ui_has_tab(ui, (enum tab)tab)) {
        ui_hint(ui, "%s", absences[tab]);
        return;
    }
    ui->tab_chosen = true;
    ui_show_tab(ui, (enum tab)tab);
}

void action_cycle_tab(struct ui *ui, int direction)
{
    int tab = (int)ui->tab;
    do
        tab = (tab + TAB_COUNT + direction) % TAB_COUNT;
    while (!ui_has_tab(ui, (enum tab)tab));
    action_show_tab(ui, tab);
}

static void sort_anew(struct ui *ui, size_t column, bool reversed)
{
    struct list_state *state = ui_state(ui);
    state->sort = column;
    state->is_reversed = reversed;
    list_select(ui, -1);
    ui->list_is_stale = true;
}

void action_sort_by(struct ui *ui, int column)
{
    const struct list_state *state = ui_state(ui);
    sort_anew(ui, (size_t)column, state->sort == (size_t)column && !state->is_reversed);
}

void action_cycle_sort(struct ui *ui, int direction)
{
    const int count = (int)ui->list.columns.count;
    int column = (int)ui_state(ui)->sort;
    do
        column = (column + count + direction) % count;
    while (!list_can_sort_by(&ui->list, (size_t)column));
    sort_anew(ui, (size_t)column, false);
}

void action_reverse_sort(struct ui *ui, int unused)
{
    (void)unused;
    sort_anew(ui, ui_state(ui)->sort, !ui_state(ui)->is_reversed);
}

bool action_can_group_as(const struct ui *ui, enum view_id view)
{
    return ui_has_tab(ui, TAB_FABRIC) && (view != VIEW_SWITCHES || ui->overview.census.has_links);
}

void action_group_as(struct ui *ui, int view)
{
    ui->fabric_view = (enum view_id)view;
    action_show_tab(ui, TAB_FABRIC);
}

void action_cycle_grouping(struct ui *ui, int unused)
{
    (void)unused;
    enum view_id view = ui->fabric_view;
    if (ui->tab == TAB_FABRIC)
        do
            view = view == VIEW_MAP ? VIEW_LINKS : view + 1;
        while (!action_can_group_as(ui, view));
    action_group_as(ui, (int)view);
}

void action_cycle_measure(struct ui *ui, int unused)
{
    (void)unused;
    ui->measure = (ui->measure + 1) % MEASURE_COUNT;
    ui->measure_chosen = true;
    for (enum view_id view = VIEW_LINKS; view <= VIEW_HOSTS; view++) {
        struct list_state *state = &ui->states[view];
        state->has_sort = state->is_reversed = false;
        state->followed = 0;
        state->cursor = 0;
    }
    if (ui->tab != TAB_FABRIC || ui->trail_length)
        action_show_tab(ui, TAB_FABRIC);
    ui->list_is_stale = true;
}

void action_open_switch(struct ui *ui, int unused)
{
    (void)unused;
    const struct entry *entry = list_selected(ui);
    const char *name =
        entry && entry->row ? groups_name_at(entry->row, BY_SWITCH, !entry->is_flipped) : NULL;
    if (name)
        ui_open_group(ui, BY_SWITCH, name);
    else
        ui_hint(ui, "Select a link whose other end is a switch");
}

void action_toggle_help(struct ui *ui, int unused)
{
    (void)unused;
    if (ui->view != VIEW_HELP) {
        ui_open_view(ui, VIEW_HELP);
        return;
    }
    *ui_state(ui)->filter = '\0';
    action_go_back(ui, 0);
}

void action_toggle_driver(struct ui *ui, int unused)
{
    (void)unused;
    const struct entry *entry = list_selected(ui);
    if (ui->view == VIEW_DRIVER || ui->view == VIEW_COUNTERS) {
        ui_show_view(ui, ui->view == VIEW_DRIVER ? VIEW_COUNTERS : VIEW_DRIVER);
    } else if (entry && entry->row && entry->row->subject->kind == SUBJECT_PORT) {
        ui_open_counters(ui, entry);
        ui_show_view(ui, VIEW_DRIVER);
    } else {
        ui_hint(ui, "Select a port to see its driver's counters");
    }
}

void action_ask_filter(struct ui *ui, int unused)
{
    (void)unused;
    ui->prompt = PROMPT_FILTER;
}
