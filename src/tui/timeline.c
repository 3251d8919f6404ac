// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/timeline.h"

#include "base/text.h"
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
                             ? (double)(ui->monitor->wall_ns - span.first_ns) / (double)(span.last_ns - span.first_ns)
                             : 1;
    const int played = (int)lround(fmin(fmax(share, 0), 1) * (track.width - 1));
    ui->timeline = track;
    for (int x = 0; x < track.width; x++) {
        canvas_put(&ui->canvas, track.x + x, track.y, x < played ? L'━' : x == played ? L'●' : L'─',
                   x <= played ? INK_ACCENT : INK_DIM);
        ui_add_target(ui, (struct rect){track.x + x, track.y, 1, 1}, action_jump_to_column, track.x + x);
    }
}

void timeline_draw(struct ui *ui, struct rect line)
{
    const struct span span = timeline_span(ui);
    const bool at_end = span.last_ns && ui->monitor->wall_ns >= span.last_ns;
    char time[TIME_TEXT_SIZE];
    canvas_add(&ui->canvas, &line, INK_STRONG, " %-7s", at_end ? "end" : ui->is_paused ? "paused" : "playing");
    canvas_add(&ui->canvas, &line, INK_PLAIN, " %4gx ", ui->speed);
    if (!span.first_ns || !span.last_ns)
        return;
    if (line.width >= 40) {
        canvas_add(&ui->canvas, &line, INK_DIM, " %s ", clock_format(time, span.first_ns, TIME_HMS, false));
        canvas_text(&ui->canvas, rect_take_right(&line, 10), ALIGN_CENTRE, INK_DIM,
                    clock_format(time, span.last_ns, TIME_HMS, false));
    }
    draw_track(ui, line, span);
}

static bool parse_local(const char *text, const char *format, int64_t day_ns, int days, int64_t *wall_ns)
{
    enum {
        LAST_YEAR = 2200 - 1900
    };
    const time_t seconds = (time_t)(day_ns / NS_PER_S);
    struct tm parts;
    localtime_r(&seconds, &parts);
    parts.tm_sec = 0;
    const char *end = strptime(text, format, &parts);
    if (!end || *end || parts.tm_year < 70 || parts.tm_year > LAST_YEAR)
        return false;
    parts.tm_isdst = -1;
    parts.tm_mday += days;
    *wall_ns = (int64_t)mktime(&parts) * NS_PER_S;
    return true;
}

bool timeline_parse(const char *text, int64_t now_ns, struct span span, int64_t *wall_ns)
{
    static const char *const formats[] = {"%H:%M", "%T", "%F %H:%M", "%F %T", "%FT%H:%M", "%FT%T"};
    char copy[FILTER_SIZE];
    int64_t other_ns = 0;
    text = text_trim(text_copy(copy, sizeof(copy), text));
    if (*text == '+' || *text == '-') {
        const bool parsed = number_parse_duration(text + 1, &other_ns);
        *wall_ns = *text == '+' ? now_ns + other_ns : now_ns - other_ns;
        return parsed;
    }
    for (size_t i = 0; i < LENGTH(formats); i++) {
        if (!parse_local(text, formats[i], now_ns, 0, wall_ns))
            continue;
        const int days = *wall_ns < span.first_ns ? 1 : *wall_ns > span.last_ns ? -1 : 0;
        if (i < 2 && parse_local(text, formats[i], now_ns, days, &other_ns) &&
            other_ns >= span.first_ns && other_ns <= span.last_ns)
            *wall_ns = other_ns;
        return true;
    }
    return false;
}
