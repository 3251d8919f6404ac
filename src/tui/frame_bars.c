// SPDX-License-Identifier: GPL-2.0-or-later
/* The title, the tabs and the line of keys. */
#include "tui/frame.h"

#include "base/text.h"
#include "tui/actions.h"
#include "tui/columns.h"
#include "tui/figure.h"
#include "tui/keys.h"

#include <math.h>
#include <string.h>

static void draw_right(struct ui *ui, struct rect *line, enum ink ink, const char *text)
{
    canvas_text(&ui->canvas, rect_take_right(line, canvas_measure(&ui->canvas, text)), ALIGN_LEFT,
                ink, text);
    rect_take_right(line, 1);
}

static void draw_clock(struct ui *ui, struct rect *line)
{
    char time[TIME_TEXT_SIZE], duration[NUMBER_TEXT_SIZE], text[NUMBER_TEXT_SIZE + 8];
    const bool is_wide = line->width >= 72;
    rect_take_right(line, 1);
    if (ui->monitor->wall_ns)
        draw_right(ui, line, INK_STRONG, clock_format(time, ui->monitor->wall_ns, TIME_HMS, false));
    if (ui_playback(ui) && ui->monitor->wall_ns && is_wide)
        draw_right(ui, line, INK_PLAIN,
                   text_format(text, sizeof(text), "%.10s",
                               clock_format(time, ui->monitor->wall_ns, TIME_ISO, false)));
    else if (ui->is_paused && !ui_playback(ui))
        draw_right(ui, line, INK_NOTICE, " PAUSED ");
    else if (!ui_playback(ui))
        draw_right(
            ui, line, INK_DIM,
            text_format(text, sizeof(text), is_wide ? "every %s " : "%s",
                        number_format_duration(duration, ui->session->schedule.interval_ns)));
}

static void draw_port_count(struct ui *ui, struct rect *line)
{
    const struct census *census = &ui->overview.census;
    const char *noun = census->has_links ? "links" : census->ports == 1 ? "port" : "ports";
    const enum ink ink = census->up < census->ports ? INK_WARNING : INK_GOOD;
    if (!census->ports)
        return;
    if (!census->has_states)
        canvas_offer(&ui->canvas, line, INK_PLAIN, "  %zu %s", census->ports, noun);
    else if (ui->canvas.width < 100)
        canvas_offer(&ui->canvas, line, ink, "  %zu/%zu up", census->up, census->ports);
    else
        canvas_offer(&ui->canvas, line, ink, "  %zu of %zu %s up", census->up, census->ports, noun);
}

/* A sum that lacks a port is a lower bound, and says so. */
static void draw_traffic(struct ui *ui, struct rect *line)
{
    const struct census *census = &ui->overview.census;
    const double divisor = display_divisor(METRIC_RX_BYTES, ui->style->units);
    const char *bound = census->unmeasured ? ">" : "";
    char rx[NUMBER_TEXT_SIZE], tx[NUMBER_TEXT_SIZE];
    if (!census->ports || isnan(census->rx) || isnan(census->tx) || census->has_links)
        return;
    figure_fit(rx, census->rx / divisor, census->rx / divisor < 1000 ? 2 : 0, 9);
    figure_fit(tx, census->tx / divisor, census->tx / divisor < 1000 ? 2 : 0, 9);
    if ((int)(strlen(rx) + strlen(tx)) + 19 > line->width)
        return;
    canvas_add(&ui->canvas, line, INK_RX, "  rx %s%s", bound, rx);
    canvas_add(&ui->canvas, line, INK_TX, "  tx %s%s", bound, tx);
    canvas_add(&ui->canvas, line, INK_DIM, " %s/s", units_names[ui->style->units]);
}

void frame_draw_title(struct ui *ui, struct rect line, bool names_view)
{
    draw_clock(ui, &line);
    if (names_view) {
        canvas_add(&ui->canvas, &line, INK_SELECTED, " %s ", ui_view(ui)->title);
    } else {
        canvas_add(&ui->canvas, &line, INK_STRONG, " ibtop");
        if (!ui->overview.census.has_hosts)
            canvas_offer(&ui->canvas, &line, INK_ACCENT, "  %.*s",
                         (int)strcspn(ui->monitor->host, "."), ui->monitor->host);
    }
    draw_port_count(ui, &line);
    draw_traffic(ui, &line);
    if (*ui->progress && ui->monitor->period)
        canvas_add(&ui->canvas, &line, INK_DIM, "  %s", ui->progress);
}

static void draw_tab(struct ui *ui, struct rect *line, enum tab tab, bool is_terse)
{
    const struct findings *findings = &ui->overview.findings.current;
    const bool is_current = tab == ui->tab;
    const struct rect start = *line;
    canvas_add(&ui->canvas, line, is_current ? INK_SELECTED : INK_ACCENT, " %d ", (int)tab + 1);
    if (is_current || !is_terse)
        canvas_add(&ui->canvas, line, is_current ? INK_SELECTED : INK_PLAIN, "%s ",
                   ui_tab_title(ui, tab));
    if (tab == TAB_FINDINGS && findings->count)
        canvas_offer(&ui->canvas, line,
                     is_current ? INK_SELECTED
                                : ink_of_mark((uint8_t)(1 + findings->items[0].severity)),
                     "(%zu) ", findings->count);
    ui_add_target(ui, (struct rect){start.x, start.y, line->x - start.x, 1}, action_show_tab,
                  (int)tab);
}

static void draw_groupings(struct ui *ui, struct rect line)
{
    const char *const names[] = {ui->overview.census.has_links ? " links " : " ports ",
                                 " switches ", " hosts ", " map "};
    for (enum view_id view = VIEW_MAP; view >= VIEW_LINKS && line.width >= 10; view--) {
        if (!action_can_group_as(ui, view))
            continue;
        const char *name = names[view - VIEW_LINKS];
        const struct rect part = rect_take_right(&line, (int)strlen(name));
        canvas_text(&ui->canvas, part, ALIGN_LEFT, view == ui->view ? INK_SELECTED : INK_DIM, name);
        ui_add_target(ui, part, action_group_as, (int)view);
    }
}

void frame_draw_tabs(struct ui *ui, struct rect line)
{
    const bool is_terse = line.width < 60;
    for (enum tab tab = 0; tab < TAB_COUNT; tab++)
        if (ui_has_tab(ui, tab))
            draw_tab(ui, &line, tab, is_terse);
    if (ui->view == VIEW_MEMBERS)
        canvas_add(&ui->canvas, &line, INK_STRONG, " > %s", ui->opened_group);
    else if (ui->view == VIEW_HELP)
        canvas_add(&ui->canvas, &line, INK_STRONG, " > Help");
    else if (ui->trail_length)
        canvas_add(&ui->canvas, &line, INK_STRONG, " > %s", ui->opened_row);
    else if (ui->tab == TAB_FABRIC)
        draw_groupings(ui, line);
}

static void draw_prompt(struct ui *ui, struct rect line)
{
    const bool is_filter = ui->prompt == PROMPT_FILTER;
    canvas_add(&ui->canvas, &line, INK_SELECTED, is_filter ? " Filter " : " Go to time ");
    canvas_add(&ui->canvas, &line, INK_STRONG, " %s",
               is_filter ? ui_state(ui)->filter : ui->typed_time);
    canvas_add(&ui->canvas, &line, INK_SELECTED, " ");
    canvas_offer(&ui->canvas, &line, INK_DIM, "   %s",
                 is_filter ? "Enter keeps it, Esc clears it"
                           : "14:30, 2027-01-02 14:30:15, +10m or -1h");
}

static void draw_bindings(struct ui *ui, struct rect line)
{
    struct column_size *sizes = memory_new(binding_count, sizeof(*sizes));
    int *widths = memory_new(binding_count, sizeof(*widths));
    for (size_t i = 0; i < binding_count; i++) {
        const struct binding *binding = &bindings[i];
        if (binding->short_label && keys_apply_here(ui, binding) &&
            (!binding->is_apt || binding->is_apt(ui)))
            sizes[i] = (struct column_size){
                .least = (int)(strlen(binding->short_label) + strlen(binding->short_help)) + 2,
                .rank = binding->rank};
    }
    layout_columns(sizes, binding_count, line.width, widths);
    for (size_t i = 0; i < binding_count; i++) {
        struct rect part = rect_take_left(&line, widths[i] ? widths[i] + 1 : 0);
        if (!widths[i])
            continue;
        ui_add_target(ui, part, bindings[i].strokes[0].act, bindings[i].strokes[0].argument);
        canvas_add(&ui->canvas, &part, INK_ACCENT, " %s", bindings[i].short_label);
        canvas_add(&ui->canvas, &part, INK_PLAIN, " %s", bindings[i].short_help);
    }
    free(sizes);
    free(widths);
}

void frame_draw_keys(struct ui *ui, struct rect line)
{
    if (ui->prompt) {
        draw_prompt(ui, line);
    } else if (*ui->hint) {
        canvas_add(&ui->canvas, &line, INK_NOTICE, " %s ", ui->hint);
    } else {
        if (*ui_state(ui)->filter)
            canvas_add(&ui->canvas, &line, INK_NOTICE, " %s: %zu of %zu ", ui_state(ui)->filter,
                       ui->list.count, ui->list.unfiltered);
        draw_bindings(ui, line);
    }
}
