// SPDX-License-Identifier: GPL-2.0-or-later
/* The actions that steer the run or the replay. */
#include "tui/actions.h"

#include "base/text.h"
#include "tui/timeline.h"

#include <math.h>

void action_toggle_pause(struct ui *ui, int unused)
{
    (void)unused;
    ui->is_paused = !ui->is_paused;
    if (ui_playback(ui))
        ui_playback(ui)->pause(ui->session->feed, ui->is_paused);
}

/* The next of `steps` in that direction, or `value` if there is none. */
static double next_step(const double *steps, size_t count, double value, int direction)
{
    for (size_t i = 0; i < count; i++) {
        const double step = steps[direction > 0 ? i : count - 1 - i];
        if ((step - value) * direction > 0)
            return step;
    }
    return value;
}

static void change_interval(struct ui *ui, int direction)
{
    static const double steps[] = {0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10, 30, 60};
    struct schedule *schedule = &ui->session->schedule;
    const int64_t interval_ns = llround(
        next_step(steps, LENGTH(steps), clock_seconds(schedule->interval_ns), direction) * 1e9);
    if (!ui->session->feed->ops->adjust) {
        ui_hint(ui, "The interval is fixed here; give another with -i");
    } else if (interval_ns <= schedule->burst_ns) {
        ui_hint(ui, "The interval must stay longer than --burst");
    } else {
        schedule->interval_ns = interval_ns;
        session_adjust(ui->session);
    }
}

void action_change_pace(struct ui *ui, int direction)
{
    static const double speeds[] = {0.1, 0.25, 0.5, 1, 2, 5, 10, 30, 60, 300, 1200, 3600};
    if (!ui_playback(ui)) {
        change_interval(ui, direction);
        return;
    }
    ui->speed = next_step(speeds, LENGTH(speeds), ui->speed, direction);
    ui_playback(ui)->set_speed(ui->session->feed, ui->speed);
}

void action_cycle_units(struct ui *ui, int unused)
{
    (void)unused;
    ui->style->units = (ui->style->units + 1) % UNITS_COUNT;
    list_build_columns(ui);
}

void action_zero(struct ui *ui, int unused)
{
    (void)unused;
    monitor_zero(&ui->session->monitor);
    ui->is_paused &= ui_playback(ui) != NULL;
    ui->overview_is_stale = true;
    ui_hint(ui, "Averages, peaks and totals now count from here");
}

void action_stream(struct ui *ui, int unused)
{
    (void)unused;
    if (ui->is_paused)
        action_toggle_pause(ui, 0);
    ui->wants_stream = true;
}

void action_repaint(struct ui *ui, int unused)
{
    (void)unused;
    ui->wants_repaint = true;
}

void action_quit(struct ui *ui, int unused)
{
    (void)unused;
    session_interrupt(ui->session);
}

void action_step(struct ui *ui, int direction)
{
    ui->is_paused = true;
    ui_playback(ui)->step(ui->session->feed, direction);
}

/* A replay that has reached its end has paused by itself. */
static void jump(struct ui *ui, int64_t wall_ns)
{
    ui_playback(ui)->jump(ui->session->feed, wall_ns);
    ui_playback(ui)->pause(ui->session->feed, ui->is_paused);
}

void action_skip(struct ui *ui, int direction)
{
    enum {
        PARTS = 20
    };
    const struct span span = timeline_span(ui);
    const int64_t part_ns = (span.last_ns - span.first_ns) / PARTS;
    const int64_t least_ns = 2 * ui->session->schedule.interval_ns;
    jump(ui, ui->monitor->wall_ns + direction * (part_ns > least_ns ? part_ns : least_ns));
}

void action_jump_to_column(struct ui *ui, int x)
{
    const struct span span = timeline_span(ui);
    const double share = (double)(x - ui->timeline.x) / int_max(ui->timeline.width - 1, 1);
    jump(ui, span.first_ns + (int64_t)(share * (double)(span.last_ns - span.first_ns)));
}

void action_ask_time(struct ui *ui, int unused)
{
    (void)unused;
    *ui->typed_time = '\0';
    ui->prompt = PROMPT_TIME;
}

void action_jump_to_typed(struct ui *ui)
{
    int64_t wall_ns = 0;
    if (timeline_parse(text_trim(ui->typed_time), ui->monitor->wall_ns, timeline_span(ui),
                       &wall_ns))
        jump(ui, wall_ns);
    else
        ui_hint(ui, "'%s' is no time; write 14:30, 2027-01-02 14:30:15, +10m or -1h",
                ui->typed_time);
}
