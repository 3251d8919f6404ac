// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/timeline.h"

#include "record/moment.h"
#include "tui/actions.h"

#include <math.h>

struct span timeline_span(const struct ui *ui)
{
    struct span span = {0};
    ui_playback(ui)->get_bounds(ui->session->feed, &span.first_ns, &span.last_ns);
    return span;
}

static void draw_track(struct ui *ui, struct rect track, struct span span)
{
    const double share = span.last_ns > span.first_ns
                             ? (double)(ui->monitor->wall_ns - span.first_ns) /
                                   (double)(span.last_ns - span.first_ns)
                             : 1;
    const int played = (int)lround(fmin(fmax(share, 0), 1) * (track.width - 1));
    ui->timeline = track;
    for (int x = 0; x < track.width; x++) {
        canvas_put(&ui->canvas, track.x + x, track.y,
                   x < played    ? L'━'
                   : x == played ? L'●'
                                 : L'─',
                   x <= played ? INK_ACCENT : INK_DIM);
        ui_add_target(ui, (struct rect){track.x + x, track.y, 1, 1}, action_jump_to_column,
                      track.x + x);
    }
}

void timeline_draw(struct ui *ui, struct rect line)
{
    const struct span span = timeline_span(ui);
    const bool at_end =
        span.last_ns &&
        ui->monitor->wall_ns + ui->session->schedule.interval_ns / 2 >= span.last_ns;
    char time[TIME_TEXT_SIZE];
    canvas_add(&ui->canvas, &line, INK_STRONG, " %-7s",
               at_end          ? "end"
               : ui->is_paused ? "paused"
                               : "playing");
    canvas_add(&ui->canvas, &line, INK_PLAIN, " %4gx ", ui->speed);
    if (!span.first_ns || !span.last_ns)
        return;
    if (line.width >= 40) {
        canvas_add(&ui->canvas, &line, INK_DIM, " %s ",
                   clock_format(time, span.first_ns, TIME_HMS, false));
        canvas_text(&ui->canvas, rect_take_right(&line, 10), ALIGN_CENTRE, INK_DIM,
                    clock_format(time, span.last_ns, TIME_HMS, false));
    }
    draw_track(ui, line, span);
}

bool timeline_parse(const char *text, int64_t now_ns, struct span span, int64_t *wall_ns)
{
    struct moment moment;
    int64_t duration_ns = 0;
    if (*text == '+' || *text == '-') {
        const bool parsed = number_parse_duration(text + 1, &duration_ns);
        *wall_ns = *text == '+' ? now_ns + duration_ns : now_ns - duration_ns;
        return parsed;
    }
    if (!moment_parse(text, &moment))
        return false;
    /* The sample that is labelled 14:30:15 is the nearest to the middle of that second. */
    *wall_ns = moment_place(&moment, span.first_ns, span.last_ns) +
               (moment.resolution_ns == NS_PER_S ? NS_PER_S / 2 - 1 : 0);
    return true;
}
