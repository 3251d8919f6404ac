// SPDX-License-Identifier: GPL-2.0-or-later
/* The list as a table. */
#include "tui/list.h"

#include "base/text.h"
#include "tui/actions.h"
#include "tui/columns.h"
#include "tui/figure.h"

#include <math.h>

struct table_shape {
    int gutter, padding; /* before the first column, and after each */
    int *widths;
};

static struct rect take_column(struct rect *line, const struct table_shape *shape, size_t column)
{
    const struct rect part = rect_take_left(line, shape->widths[column] - shape->padding);
    rect_take_left(line, 1 + shape->padding);
    return part;
}

static void draw_headings(struct ui *ui, struct rect line, const struct table_shape *shape)
{
    const struct list_state *state = ui_state(ui);
    canvas_fill(&ui->canvas, line, L' ', INK_HEADING);
    rect_take_left(&line, shape->gutter);
    for (size_t i = 0; i < ui->list.columns.count; i++) {
        const struct column *column = &ui->list.columns.items[i];
        if (!shape->widths[i])
            continue;
        const struct rect part = take_column(&line, shape, i);
        const bool sorts = i == state->sort && (i || state->is_reversed);
        const int length = int_min(canvas_measure(&ui->canvas, column->heading), part.width);
        if (sorts)
            canvas_fill(&ui->canvas, part, L' ', INK_SELECTED);
        canvas_text(&ui->canvas, part, column->align == ALIGN_RIGHT ? ALIGN_RIGHT : ALIGN_LEFT,
                    sorts ? INK_SELECTED : INK_HEADING, column->heading);
        if (sorts)
            canvas_put(&ui->canvas,
                       part.x + (column->align == ALIGN_RIGHT ? part.width - length - 1 : length),
                       part.y, (column->value != NULL) != state->is_reversed ? L'▼' : L'▲',
                       INK_SELECTED);
        if (list_can_sort_by(&ui->list, i))
            ui_add_target(ui, part, action_sort_by, (int)i);
    }
}

void list_draw_mark(struct ui *ui, struct rect line, int position)
{
    const uint8_t mark = ui->list.items[position].mark;
    if (position == ui_state(ui)->cursor)
        canvas_put(&ui->canvas, line.x, line.y, L'>', INK_SELECTED);
    else if (mark)
        canvas_put(&ui->canvas, line.x, line.y, L'!', ink_of_mark(mark));
    ui_add_target(ui, line, action_click_entry, position);
}

static void draw_entry(struct ui *ui, struct rect line, const struct table_shape *shape,
                       int position)
{
    struct rect highlight = line;
    list_draw_mark(ui, line, position);
    rect_take_left(&line, shape->gutter);
    for (size_t i = 0; i < ui->list.columns.count; i++) {
        const struct place place = {ui, &ui->list.items[position], &ui->list.columns.items[i]};
        if (!shape->widths[i])
            continue;
        const struct rect part = take_column(&line, shape, i);
        if (place.column->draw) {
            /* On the highlight, the sparkline at the end would read upside down. */
            if (i + 1 == ui->list.columns.count)
                highlight.width = part.x - 1 - highlight.x;
            place.column->draw(&ui->canvas, part, &place);
            continue;
        }
        struct field field;
        column_describe(&place, part.width, &field);
        canvas_text(&ui->canvas, part, place.column->align, field.ink, field.text);
    }
    if (position == ui_state(ui)->cursor)
        canvas_tint(&ui->canvas, highlight, INK_SELECTED);
}

static void draw_totals(struct ui *ui, struct rect line, const struct table_shape *shape)
{
    const struct list *list = &ui->list;
    size_t known = list->count;
    rect_take_left(&line, shape->gutter);
    struct rect label = line, rest = line;
    for (size_t i = 0; i < list->columns.count; i++) {
        const struct column *column = &list->columns.items[i];
        const struct total *total = &list->totals.items[i];
        char text[NUMBER_TEXT_SIZE] = "-";
        if (!shape->widths[i])
            continue;
        const struct rect part = take_column(&line, shape, i);
        if (column->total == TOTAL_NONE)
            continue;
        if (!isnan(total->value))
            figure_of_metric(text, column->metric, ui->style->units, total->value, part.width);
        canvas_text(&ui->canvas, part, ALIGN_RIGHT, INK_STRONG, text);
        label.width = int_min(label.width, part.x - label.x);
        known = column->total == TOTAL_SUM && total->known < known ? total->known : known;
        rest = line;
    }
    canvas_add(&ui->canvas, &label, INK_STRONG, "total");
    if (known && known < list->count &&
        !canvas_offer(&ui->canvas, &label, INK_WARNING, " of %zu known", known))
        canvas_add(&ui->canvas, &label, INK_WARNING, "*");
    list_draw_position(ui, rest);
}

void list_draw_position(struct ui *ui, struct rect line)
{
    char text[64];
    const int count = (int)ui->list.count;
    text_format(text, sizeof(text), "%d/%d", ui_state(ui)->cursor + 1, count);
    if (ui->list.page < count && canvas_measure(&ui->canvas, text) <= line.width)
        canvas_text(&ui->canvas, line, ALIGN_RIGHT, INK_DIM, text);
}

static void draw_scroll_bar(struct ui *ui, struct rect bar)
{
    const int64_t count = (int64_t)ui->list.count;
    const int length = int_max((int)((int64_t)bar.height * bar.height / count), 1);
    const int start =
        (int)((int64_t)ui_state(ui)->top * (bar.height - length) / (count - bar.height));
    canvas_fill(&ui->canvas, bar, L'│', INK_DIM);
    canvas_fill(&ui->canvas, (struct rect){bar.x, bar.y + start, 1, length}, L'█', INK_DIM);
}

static struct table_shape shape_table(struct ui *ui, int width)
{
    const struct column_set *columns = &ui->list.columns;
    const struct table_shape shape = {width < 100 ? 1 : 2, width >= 132,
                                      memory_new(columns->count, sizeof(int))};
    struct column_size *sizes = memory_new(columns->count, sizeof(*sizes));
    for (size_t i = 0; i < columns->count; i++) {
        sizes[i] = columns->items[i].size;
        sizes[i].least += sizes[i].least ? shape.padding : 0;
        sizes[i].full += shape.padding;
    }
    sizes[ui_state(ui)->sort].rank = 0;
    layout_columns(sizes, columns->count, width - shape.gutter, shape.widths);
    /* A bar says nothing without the figure before it. */
    for (size_t i = 1; i + 1 < columns->count; i++)
        if (columns->items[i].draw && !shape.widths[i - 1])
            shape.widths[i] = 0;
    free(sizes);
    return shape;
}

void list_draw(struct ui *ui, struct rect area)
{
    struct list *list = &ui->list;
    struct list_state *state = ui_state(ui);
    const int count = (int)list->count;
    const struct rect headings = rect_take_top(&area, 1);
    const bool has_totals = list->totals.count && count > 1 && area.height > 2;
    list->page = area.height - has_totals;
    list->stride = 0;
    const bool scrolls = count > list->page && list->page > 0;
    const struct table_shape shape = shape_table(ui, area.width - scrolls);
    struct rect body = rect_take_top(&area, int_min(count, list->page));
    state->top = layout_scroll(state->top, state->cursor, count, body.height);
    draw_headings(ui, headings, &shape);
    if (scrolls)
        draw_scroll_bar(ui, rect_take_right(&body, 1));
    for (int line = 0; line < body.height; line++)
        draw_entry(ui, rect_line(body, line), &shape, state->top + line);
    if (has_totals)
        draw_totals(ui, rect_line(area, 0), &shape);
    free(shape.widths);
}
