// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/graph.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/text.h"

#include <math.h>

enum {
    EIGHTHS = 8
};

static int count_steps(double share, int steps)
{
    return share > 0 ? int_max((int)lround(fmin(share, 1) * steps), 1) : 0;
}

void graph_bar(struct canvas *canvas, struct rect line, double share, enum ink ink)
{
    const int halves = count_steps(share, 2 * line.width);
    for (int x = 0; x < line.width; x++) {
        const int part = int_clamp(halves - 2 * x, 0, 2);
        canvas_put(canvas, line.x + x, line.y, L"·╸━"[part], part ? ink : INK_DIM);
    }
}

static void draw_column(struct canvas *canvas, struct rect column, double share, enum ink ink)
{
    /* A sparkline stays below the top of its line, so that it doesn't merge with the one above. */
    const int eighths = count_steps(share, column.height * EIGHTHS - (column.height == 1));
    const int bottom = column.y + column.height - 1;
    if (!eighths)
        canvas_put(canvas, column.x, bottom, L'▁', INK_DIM);
    for (int line = 0; line * EIGHTHS < eighths; line++)
        canvas_put(canvas, column.x, bottom - line,
                   L" ▁▂▃▄▅▆▇█"[int_min(eighths - line * EIGHTHS, EIGHTHS)], ink);
}

static bool is_middle_of_gap(const struct trend *trend, size_t age)
{
    return age && !trend_time_ns(trend, age - 1) && !trend_time_ns(trend, age + 1);
}

void graph_plot(struct canvas *canvas, struct rect area, const struct plot *plot)
{
    for (size_t age = 0; (int)age < area.width && area.height > 0 && age < plot->trend->count;
         age++) {
        const struct rect column = {area.x + area.width - 1 - (int)age, area.y, 1, area.height};
        double value = 0;
        if (trend_value(plot->trend, plot->row, plot->series, age, &value))
            draw_column(canvas, column, value / plot->top, plot->ink);
        else if (trend_time_ns(plot->trend, age))
            canvas_put(canvas, column.x, area.y + area.height - 1, canvas->unicode ? L'·' : L'?',
                       INK_DIM);
        else if (is_middle_of_gap(plot->trend, age))
            canvas_fill(canvas, column, L'┊', INK_DIM);
    }
}

double graph_highest(const struct plot *plot, int periods)
{
    double highest = 0, value = 0;
    for (int age = 0; age < periods; age++)
        if (trend_value(plot->trend, plot->row, plot->series, (size_t)age, &value))
            highest = fmax(highest, value);
    return highest;
}

double graph_round_up(double value)
{
    static const double steps[] = {1, 1.2, 1.6, 2, 3, 4, 5, 6, 8};
    if (!(value > 0))
        return 1;
    const double decade = pow(10, floor(log10(value)));
    for (size_t i = 0; i < LENGTH(steps); i++)
        if (steps[i] * decade >= value)
            return steps[i] * decade;
    return 10 * decade;
}

void graph_time_axis(struct canvas *canvas, struct rect line, const struct trend *trend)
{
    const int step = line.width < 50 ? 10 : line.width < 100 ? 15 : 30;
    const int64_t now_ns = trend_time_ns(trend, 0);
    for (int age = step; now_ns && age + 4 < line.width; age += step) {
        const int64_t then_ns = trend_time_ns(trend, (size_t)age), ago_ns = now_ns - then_ns;
        const int64_t grain_ns = ago_ns < 2 * NS_PER_S      ? 10 * NS_PER_MS
                                 : ago_ns < 7200 * NS_PER_S ? NS_PER_S
                                                            : 60 * NS_PER_S;
        char duration[NUMBER_TEXT_SIZE], label[NUMBER_TEXT_SIZE + 4];
        if (!then_ns || ago_ns <= 0)
            continue;
        number_format_duration(duration, (ago_ns + grain_ns / 2) / grain_ns * grain_ns);
        canvas_text(canvas, (struct rect){line.x + line.width - age - 5, line.y, 9, 1},
                    ALIGN_CENTRE, INK_DIM, text_format(label, sizeof(label), "-%s", duration));
    }
}
