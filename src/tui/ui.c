// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/ui.h"

#include <stdio.h>

static const struct view *const views[VIEW_COUNT] = {
    &view_ports,    &view_health, &view_processes, &view_gpus,     &view_links,
    &view_switches, &view_hosts,  &view_map,       &view_findings, &view_members,
    &view_counters, &view_driver, &view_help};

void ui_init(struct ui *ui, struct session *session, struct style *style, bool columns_given)
{
    *ui = (struct ui){.session = session,
                      .style = style,
                      .columns_given = columns_given,
                      .monitor = &session->monitor,
                      .trend = &ui->live_trend,
                      .list_is_stale = true,
                      .fabric_view = VIEW_LINKS,
                      .speed = 1};
}

void ui_free(struct ui *ui)
{
    canvas_free(&ui->canvas);
    journal_free(&ui->journal);
    trend_free(&ui->live_trend);
    while (!snapshot_free(ui->snapshot))
        continue;
    overview_free(&ui->overview);
    groups_free(&ui->groups);
    list_free(&ui->list);
    free(ui->opened_row);
    free(ui->opened_group);
    VECTOR_FREE(&ui->targets);
}

metric_groups ui_slow_groups(const struct ui *ui)
{
    /* Asking other hosts for more would restart ibtop on each of them. */
    const metric_groups groups = FINDING_GROUPS | columns_groups(&ui->style->columns) |
                                 (ui->session->feed->is_local ? ui_view(ui)->groups : 0);
    return groups & ~(GROUP_BIT(GROUP_TRAFFIC) | GROUP_BIT(GROUP_BURST));
}

metric_groups ui_prompt_groups(const struct ui *ui)
{
    const bool is_on_show = ui->tab == TAB_HEALTH || ui->view == VIEW_COUNTERS ||
                            (ui->tab == TAB_FABRIC && ui->measure != MEASURE_USE);
    return ui->overview.census.has_links && is_on_show &&
                   ui->session->schedule.interval_ns >= NS_PER_S
               ? GROUP_BIT(GROUP_ERRORS) | GROUP_BIT(GROUP_CONGESTION)
               : 0;
}

const struct view *ui_view(const struct ui *ui)
{
    return views[ui->view];
}

struct list_state *ui_state(struct ui *ui)
{
    return &ui->states[ui->view];
}

bool ui_has_tab(const struct ui *ui, enum tab tab)
{
    const struct census *census = &ui->overview.census;
    switch (tab) {
    case TAB_PORTS:
        return census->has_ports || !census->has_links;
    case TAB_PROCESSES:
        return ui->monitor->has_processes || (ui->session->feed->is_local && !census->has_links);
    case TAB_GPUS:
        return census->has_gpus;
    case TAB_FABRIC:
        return census->has_links || census->has_hosts;
    default:
        return true;
    }
}

static enum view_id view_of_tab(const struct ui *ui, enum tab tab)
{
    const enum view_id first_views[] = {VIEW_PORTS, VIEW_HEALTH,     VIEW_PROCESSES,
                                        VIEW_GPUS,  ui->fabric_view, VIEW_FINDINGS};
    return first_views[tab];
}

const char *ui_tab_title(const struct ui *ui, enum tab tab)
{
    if (tab == TAB_FABRIC)
        return ui->overview.census.has_links ? "Fabric" : "Hosts";
    return views[view_of_tab(ui, tab)]->title;
}

void ui_show_view(struct ui *ui, enum view_id view)
{
    if (ui_view(ui)->lists_rows && views[view]->lists_rows && ui_state(ui)->followed)
        ui->states[view].followed = ui_state(ui)->followed;
    ui->view = view;
    ui->list_is_stale = true;
}

void ui_show_tab(struct ui *ui, enum tab tab)
{
    ui->tab = tab;
    ui->trail_length = 0;
    ui_show_view(ui, view_of_tab(ui, tab));
}

void ui_open_view(struct ui *ui, enum view_id view)
{
    if (view != ui->view && ui->trail_length < LENGTH(ui->trail))
        ui->trail[ui->trail_length++] = ui->view;
    ui->view = view;
    ui->states[view] = (struct list_state){0};
    ui->list_is_stale = true;
}

static void remember(char **name, const char *text)
{
    char *copy = memory_copy_text(text);
    free(*name);
    *name = copy;
}

void ui_open_counters(struct ui *ui, const struct entry *entry)
{
    if (!entry->row)
        return;
    remember(&ui->opened_row, entry->row->subject->name);
    ui_open_view(ui, VIEW_COUNTERS);
}

void ui_open_group(struct ui *ui, enum grouping grouping, const char *name)
{
    remember(&ui->opened_group, name);
    ui->opened_grouping = grouping;
    ui_open_view(ui, VIEW_MEMBERS);
}

const struct playback_ops *ui_playback(const struct ui *ui)
{
    return ui->session->feed->playback;
}

void ui_add_target(struct ui *ui, struct rect area, action *act, int argument)
{
    VECTOR_PUSH(&ui->targets, (struct target){area, act, argument});
}

void ui_hint(struct ui *ui, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(ui->hint, sizeof(ui->hint), format, arguments);
    va_end(arguments);
}
