// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/layout.h"

enum {
    TABS_FROM_HEIGHT = 12,
    LIST_LEAST_LINES = 10, /* eight rails, their heading and their total */
    GALLERY_LEAST_LINES = 7,
    RANK_MAX = 9
};

int layout_finding_lines(int height)
{
    return height < 14 ? 1 : height < 24 ? 2 : int_min(height / 8, 8);
}

static void share_body(const struct layout_needs *needs, struct rect body, struct layout *layout)
{
    const int list_least = int_min(needs->list_lines, LIST_LEAST_LINES);
    int detail = 0;
    if (needs->detail_least && body.height - list_least >= needs->detail_least) {
        const int fair = int_min(body.height / 3, body.height - list_least);
        detail = int_clamp(int_max(fair, body.height - needs->list_lines), needs->detail_least,
                           needs->detail_most);
    }
    const int spare = body.height - needs->list_lines - detail;
    const bool fills = detail && needs->has_gallery && spare > 0;
    layout->gallery = rect_take_bottom(&body, fills && spare >= GALLERY_LEAST_LINES ? spare : 0);
    layout->detail =
        rect_take_bottom(&body, fills && !layout->gallery.height ? detail + spare : detail);
    layout->list = body;
}

struct layout layout_screen(const struct layout_needs *needs)
{
    struct rect rest = {0, 0, needs->width, needs->height};
    struct layout layout;
    layout.title = rect_take_top(&rest, 1);
    layout.tabs = rect_take_top(&rest, needs->height >= TABS_FROM_HEIGHT);
    layout.keys = rect_take_bottom(&rest, rest.height > 2);
    layout.timeline = rect_take_bottom(&rest, needs->has_timeline && rest.height > 2);
    layout.findings = rect_take_bottom(
        &rest,
        rest.height > 3 ? int_min(needs->finding_lines, layout_finding_lines(needs->height)) : 0);
    share_body(needs, rest, &layout);
    return layout;
}

static int spare_width(const int *widths, size_t count, int width)
{
    for (size_t i = 0; i < count; i++)
        width -= widths[i] ? widths[i] + 1 : 0;
    return width + 1;
}

static int width_of_rank(const struct column_size *sizes, size_t count, int rank)
{
    int width = 0;
    for (size_t i = 0; i < count; i++)
        width += sizes[i].rank == rank && sizes[i].least ? sizes[i].least + 1 : 0;
    return width;
}

/* Columns of one rank come and go together. */
static void choose_columns(const struct column_size *sizes, size_t count, int width, int *widths)
{
    int spare = width + 1;
    for (int rank = 0; rank <= RANK_MAX; rank++) {
        const bool fits = !rank || width_of_rank(sizes, count, rank) <= spare;
        spare -= fits ? width_of_rank(sizes, count, rank) : 0;
        for (size_t i = 0; i < count; i++)
            if (sizes[i].rank == rank)
                widths[i] = fits ? sizes[i].least : 0;
    }
    /* Not even those that must stay fit: the last ones go, and then the first is cut. */
    for (size_t i = count; i-- > 0 && spare_width(widths, count, width) < 0;)
        widths[i] = i ? 0 : int_max(width, 0);
}

static void stretch_columns(const struct column_size *sizes, size_t count, int spare, int *widths)
{
    for (int before = 0; spare != before;) {
        before = spare;
        for (size_t i = 0; i < count && spare > 0; i++)
            if (widths[i] && widths[i] < sizes[i].most) {
                widths[i]++;
                spare--;
            }
    }
}

void layout_columns(const struct column_size *sizes, size_t count, int width, int *widths)
{
    choose_columns(sizes, count, width, widths);
    /* Columns of one rank grow together, so that rx and tx keep the same digits. */
    for (int rank = 0; rank <= RANK_MAX; rank++) {
        int wanted = 0, spare = spare_width(widths, count, width);
        for (size_t i = 0; i < count; i++)
            if (widths[i] && sizes[i].rank == rank)
                wanted += int_max(sizes[i].full - widths[i], 0);
        for (size_t i = 0; i < count && (wanted <= spare || !rank); i++)
            if (widths[i] && sizes[i].rank == rank)
                widths[i] +=
                    int_clamp(sizes[i].full - widths[i], 0, spare_width(widths, count, width));
    }
    stretch_columns(sizes, count, spare_width(widths, count, width), widths);
}

int layout_scroll(int top, int cursor, int count, int lines)
{
    top = int_clamp(top, cursor - lines + 1, cursor);
    return int_clamp(top, 0, count - lines);
}

struct grid layout_grid(struct rect area, int count, int least_width, int least_height)
{
    const struct grid most = {area.width / least_width, area.height / least_height};
    if (most.across < 1 || most.down < 1 || count < 1)
        return (struct grid){0, 0};
    struct grid grid = {0, int_min((count + most.across - 1) / most.across, most.down)};
    /* Tall, narrow tiles show little of the past. */
    while (grid.down < most.down && grid.down < count &&
           area.width / ((count + grid.down - 1) / grid.down) < 3 * (area.height / grid.down))
        grid.down++;
    grid.across = int_min((count + grid.down - 1) / grid.down, most.across);
    grid.down = int_min((count + grid.across - 1) / grid.across, grid.down);
    return grid;
}

struct rect layout_tile(struct rect area, struct grid grid, int index)
{
    const int column = index % grid.across, line = index / grid.across;
    const int x = area.width * column / grid.across, y = area.height * line / grid.down;
    return (struct rect){area.x + x, area.y + y, area.width * (column + 1) / grid.across - x,
                         area.height * (line + 1) / grid.down - y};
}
