// SPDX-License-Identifier: GPL-2.0-or-later
/* The heat map: a line of tiles for each host, a tile for each rail, in blocks side by side. */
#include "tui/actions.h"
#include "tui/columns.h"
#include "tui/figure.h"
#include "tui/view_groups.h"

#include <math.h>
#include <string.h>

enum {
    STEPS = 5,
    FIGURE_TILE = 5, /* wide enough for its number */
    OTHER_LINES = 3  /* the legend, the rails' numbers, and the selected host */
};

struct map_shape {
    int name, tile, block, across;
};

/* The least value of each step but the first. Waits and errors span many powers of ten. */
static const struct {
    const char *title;
    double bounds[STEPS - 1];
} scales[MEASURE_COUNT] = {
    [MEASURE_USE] = {"%ifutil", {1, 25, 50, 90}},
    [MEASURE_WAIT] = {"wait/s", {1, 1e3, 1e5, 1e7}},
    [MEASURE_ERRORS] = {"+errors", {1, 10, 100, 1e4}},
};

static double measure_of(const struct ui *ui, const struct row *row)
{
    const struct gist *gist = overview_gist(&ui->overview, row);
    return ui->measure == MEASURE_USE    ? gist->use
           : ui->measure == MEASURE_WAIT ? gist->wait
                                         : gist->new_errors;
}

static struct map_shape shape_with(const struct ui *ui, int width, int tile)
{
    const int rails = int_max((int)ui->groups.rail_count, 1);
    struct map_shape shape = {int_clamp(ui->list.name_width, 4, int_max(width / 3, 4)), tile, 0, 0};
    shape.block = 1 + shape.name + 1 + rails * tile + 1;
    shape.across = int_max((width + 1) / shape.block, 1);
    return shape;
}

/* The widest tiles with which every host is in sight. */
static struct map_shape shape_map(const struct ui *ui, int width, int lines)
{
    static const int tiles[] = {FIGURE_TILE, 2};
    for (size_t i = 0; i < LENGTH(tiles); i++) {
        const struct map_shape shape = shape_with(ui, width, tiles[i]);
        if (shape.block <= width + 1 && (size_t)shape.across * (size_t)lines >= ui->list.count)
            return shape;
    }
    return shape_with(ui, width, 1);
}

static void draw_step(struct canvas *canvas, struct rect tile, int step)
{
    canvas_fill(canvas, tile, (canvas->unicode ? L"·▂▃▅▇" : L".:+o#")[step],
                (enum ink)(INK_HEAT + step));
}

static void draw_tile(struct ui *ui, struct rect tile, const struct row *row)
{
    const double value = measure_of(ui, row);
    const bool has_room = tile.width >= FIGURE_TILE;
    char text[NUMBER_TEXT_SIZE];
    int step = 0;
    tile.width -= has_room;
    while (step < STEPS - 1 && value >= scales[ui->measure].bounds[step])
        step++;
    if (row->link.state != LINK_UP && row->link.state != LINK_UNKNOWN) {
        canvas_add(&ui->canvas, &tile, INK_FAULT, "%.4s",
                   has_room ? link_state_names[row->link.state] : "X");
    } else if (isnan(value)) {
        canvas_text(&ui->canvas, tile, ALIGN_RIGHT, INK_DIM, has_room ? "-" : "?");
    } else if (has_room) {
        canvas_fill(&ui->canvas, tile, L' ', (enum ink)(INK_TILE + step));
        canvas_text(&ui->canvas, tile, ALIGN_RIGHT, (enum ink)(INK_TILE + step),
                    figure_fit(text, value, 0, tile.width));
    } else {
        draw_step(&ui->canvas, tile, step);
    }
}

static void draw_host(struct ui *ui, struct rect line, const struct map_shape *shape, int position)
{
    const struct group *group = ui->list.items[position].item;
    const bool selected = position == ui_state(ui)->cursor;
    list_draw_mark(ui, line, position);
    rect_take_left(&line, 1);
    canvas_text(&ui->canvas, rect_take_left(&line, shape->name), ALIGN_NAME,
                selected      ? INK_SELECTED
                : group->mark ? ink_of_mark(group->mark)
                              : INK_PLAIN,
                group->name);
    rect_take_left(&line, 1);
    if (!group->up && group->first->link.state == LINK_SILENT) {
        canvas_text(&ui->canvas, line, ALIGN_LEFT, INK_FAULT, "silent");
        return;
    }
    for (const struct row *row = group->first; row; row = ui->groups.next.items[row->index]) {
        const int rail = groups_rail_of(&ui->groups, row);
        if (rail >= 0)
            draw_tile(ui, (struct rect){line.x + rail * shape->tile, line.y, shape->tile, 1}, row);
    }
}

static void draw_rail_numbers(struct ui *ui, struct rect line, const struct map_shape *shape)
{
    canvas_text(&ui->canvas, line, ALIGN_LEFT, INK_HEADING, " HOST");
    rect_take_left(&line, shape->name + 2);
    for (size_t rail = 0; rail < ui->groups.rail_count; rail++) {
        struct rect tile = rect_take_left(&line, shape->tile);
        canvas_add(&ui->canvas, &tile, INK_HEADING, shape->tile >= FIGURE_TILE ? "%4zu" : "%zu",
                   shape->tile >= FIGURE_TILE ? rail : rail % 10);
    }
}

static void draw_legend(struct ui *ui, struct rect line)
{
    const struct list_state *state = ui_state(ui);
    canvas_add(&ui->canvas, &line, INK_STRONG, " %s ", scales[ui->measure].title);
    for (int step = 0; step < STEPS && line.width > 8; step++) {
        char bound[NUMBER_TEXT_SIZE];
        rect_take_left(&line, 1);
        draw_step(&ui->canvas, rect_take_left(&line, 1), step);
        canvas_add(&ui->canvas, &line, INK_DIM, " %s%s ",
                   step ? figure_fit(bound, scales[ui->measure].bounds[step - 1], 0, 3) : "<1",
                   step ? "+" : "");
    }
    canvas_offer(&ui->canvas, &line, INK_DIM, " X not up ");
    if (state->sort)
        canvas_offer(&ui->canvas, &line, INK_PLAIN, " by %s ",
                     ui->list.columns.items[state->sort].heading);
    list_draw_position(ui, line);
}

/* It also tells which device each rail's number stands for. */
static void draw_selected(struct ui *ui, struct rect line)
{
    const struct group *group = list_selected(ui)->item;
    canvas_add(&ui->canvas, &line, INK_STRONG, " %s ", group->name);
    if (group->first->problem) {
        canvas_add(&ui->canvas, &line, INK_WARNING, " %s", group->first->problem);
        return;
    }
    for (const struct row *row = group->first; row; row = ui->groups.next.items[row->index]) {
        const double value = measure_of(ui, row);
        const int rail = groups_rail_of(&ui->groups, row);
        char text[NUMBER_TEXT_SIZE];
        if (rail < 0)
            continue;
        if (ui->canvas.width >= 20 + 16 * (int)group->members)
            canvas_add(&ui->canvas, &line, INK_DIM, "  %d %s", rail, ui->groups.rails[rail].device);
        else
            canvas_add(&ui->canvas, &line, INK_DIM, "  %d:", rail);
        canvas_add(&ui->canvas, &line, INK_PLAIN, " %s",
                   isnan(value) ? "-" : figure_fit(text, value, 0, 4));
    }
}

static void draw_map(struct ui *ui, struct rect area)
{
    struct list_state *state = ui_state(ui);
    const int count = (int)ui->list.count;
    if (area.height <= OTHER_LINES)
        return;
    const struct rect legend = rect_take_top(&area, 1), numbers = rect_take_top(&area, 1);
    draw_selected(ui, rect_take_bottom(&area, 1));
    const struct map_shape shape = shape_map(ui, area.width, area.height);
    const int lines = int_min(area.height, int_max((count + shape.across - 1) / shape.across, 16));
    const int first = layout_scroll(state->top / lines, state->cursor / lines,
                                    (count + lines - 1) / lines, shape.across);
    ui->list.stride = lines;
    ui->list.page = lines * shape.across;
    state->top = first * lines;
    draw_legend(ui, legend);
    canvas_fill(&ui->canvas, numbers, L' ', INK_HEADING);
    for (int i = 0; i < ui->list.page && state->top + i < count; i++) {
        const struct rect block = {area.x + i / lines * shape.block, area.y, shape.block - 1,
                                   lines};
        if (i % lines == 0)
            draw_rail_numbers(ui, (struct rect){block.x, numbers.y, block.width, 1}, &shape);
        draw_host(ui, rect_line(block, i % lines), &shape, state->top + i);
    }
}

const struct view view_map = {
    .title = "Map",
    .add_entries = view_groups_add_entries,
    .add_columns = view_groups_add_columns,
    .explain_emptiness = view_groups_explain,
    .draw_list = draw_map,
    .open = view_groups_open,
};
