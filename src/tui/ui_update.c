// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeping what is shown up to date with the session, or holding it still. */
#include "tui/ui.h"

static bool is_frozen(const struct ui *ui)
{
    return ui->monitor != &ui->session->monitor;
}

static bool wants_freezing(const struct ui *ui)
{
    return ui->is_paused && !ui_playback(ui);
}

void ui_take_sample(struct ui *ui, const struct sample *sample)
{
    const struct monitor *monitor = &ui->session->monitor;
    if (sample->rewound) {
        ui->live_trend.count = 0;
        ui->overview.findings.current.count = 0;
    }
    if (!sample->partial)
        trend_add(&ui->live_trend, monitor);
    if (is_frozen(ui))
        return;
    if (sample->has_processes)
        ui->processes_period = monitor->period;
    ui->overview_is_stale |= !sample->partial;
    ui->list_is_stale = true;
    ui->snapshot_is_spoilt = ui->snapshot != NULL;
    ui->pause_is_overdue = ui->pause_was_spoilt && wants_freezing(ui);
    ui->pause_was_spoilt = wants_freezing(ui);
}

/* Until the user chooses, the first screen is the one that suits what is watched. */
static void choose_first_tab(struct ui *ui)
{
    if (ui->tab_chosen || ui->trail_length || ui->tab == TAB_FABRIC || !ui_has_tab(ui, TAB_FABRIC))
        return;
    ui->fabric_view = ui->overview.census.has_links ? VIEW_LINKS : VIEW_MAP;
    ui_show_tab(ui, TAB_FABRIC);
}

static void update_overview(struct ui *ui)
{
    ui->overview_is_stale &= ui->overview.is_updating;
    overview_update(&ui->overview, ui->monitor, ui->trend);
    ui->list_is_stale |= !ui->overview.is_updating;
    choose_first_tab(ui);
}

/* The findings stay those of the session's own rows, which outlive any snapshot. */
static void show(struct ui *ui, const struct monitor *monitor, const struct trend *trend)
{
    ui->monitor = monitor;
    ui->trend = trend;
    ui->list_is_stale = true;
    ui->overview_is_stale = ui->snapshot_is_spoilt = !is_frozen(ui);
    ui->pause_was_spoilt = ui->pause_is_overdue = false;
}

static void freeze(struct ui *ui)
{
    if (!ui->snapshot)
        ui->snapshot = snapshot_new(&ui->session->monitor, &ui->live_trend);
    if (snapshot_fill(ui->snapshot, &ui->session->monitor))
        show(ui, &ui->snapshot->monitor, &ui->snapshot->trend);
}

static void take_step(struct ui *ui)
{
    if (is_frozen(ui)) {
        show(ui, &ui->session->monitor, &ui->live_trend);
    } else if (ui->overview_is_stale || ui->overview.is_updating) {
        update_overview(ui);
    } else if (ui->snapshot_is_spoilt || !wants_freezing(ui)) {
        ui->snapshot_is_spoilt = !snapshot_free(ui->snapshot);
        ui->snapshot = ui->snapshot_is_spoilt ? ui->snapshot : NULL;
    } else {
        freeze(ui);
    }
}

bool ui_has_work(const struct ui *ui)
{
    if (is_frozen(ui))
        return !wants_freezing(ui);
    return ui->overview_is_stale || ui->overview.is_updating || ui->snapshot || wants_freezing(ui);
}

bool ui_work(struct ui *ui)
{
    if (!ui_has_work(ui))
        return false;
    do
        take_step(ui);
    while (ui->pause_is_overdue && ui_has_work(ui));
    return true;
}

/* Ranks a view by the measure, or at first by --sort. */
static void choose_sort(struct ui *ui)
{
    const struct view *view = ui_view(ui);
    const bool by_option = ui->style->sorted && !ui->measure_chosen && view->lists_rows;
    struct list_state *state = ui_state(ui);
    struct column_set columns = {0};
    state->has_sort = true;
    ui->list.count = 0;
    view->add_columns(ui, &columns);
    for (size_t i = 0; i < columns.count; i++) {
        const struct column *column = &columns.items[i];
        if (by_option ? column->has_metric && column->metric == ui->style->sort
                      : view->is_measured && column->measure == 1 + (int)ui->measure)
            state->sort = i;
    }
    VECTOR_FREE(&columns);
}

void ui_refresh(struct ui *ui)
{
    if (!ui->list_is_stale)
        return;
    overview_cover(&ui->overview, ui->monitor);
    if (!ui_state(ui)->has_sort)
        choose_sort(ui);
    list_build(ui);
    ui->list_is_stale = false;
}
