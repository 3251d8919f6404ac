// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/canvas.h"

#include "base/memory.h"

struct rect rect_take_top(struct rect *area, int lines)
{
    const struct rect part = {area->x, area->y, area->width, int_clamp(lines, 0, area->height)};
    area->y += part.height;
    area->height -= part.height;
    return part;
}

struct rect rect_take_bottom(struct rect *area, int lines)
{
    const int height = int_clamp(lines, 0, area->height);
    area->height -= height;
    return (struct rect){area->x, area->y + area->height, area->width, height};
}

struct rect rect_take_left(struct rect *area, int columns)
{
    const struct rect part = {area->x, area->y, int_clamp(columns, 0, area->width), area->height};
    area->x += part.width;
    area->width -= part.width;
    return part;
}

struct rect rect_take_right(struct rect *area, int columns)
{
    const int width = int_clamp(columns, 0, area->width);
    area->width -= width;
    return (struct rect){area->x + area->width, area->y, width, area->height};
}

void canvas_reset(struct canvas *canvas, int width, int height)
{
    const size_t count = (size_t)width * (size_t)height;
    if (!canvas->glyphs || width != canvas->width || height != canvas->height)
        canvas->glyphs = memory_resize(canvas->glyphs, count + 1, sizeof(*canvas->glyphs));
    canvas->width = width;
    canvas->height = height;
    for (size_t i = 0; i < count; i++)
        canvas->glyphs[i] = (struct glyph){L' ', INK_PLAIN};
}

void canvas_free(struct canvas *canvas)
{
    free(canvas->glyphs);
    *canvas = (struct canvas){0};
}

static wchar_t in_ascii(wchar_t code)
{
    static const wchar_t drawn[] = L"─│╭╮╰╯┤┊━╸▁▂▃▄▅▆▇█·…▼▲●";
    static const wchar_t plain[] = L"-|+++++:=-_::++###.~v^O";
    _Static_assert(sizeof(drawn) == sizeof(plain), "each character has its likeness");
    const wchar_t *found = wcschr(drawn, code);
    return found ? plain[found - drawn] : L'?';
}

void canvas_put(struct canvas *canvas, int x, int y, wchar_t code, enum ink ink)
{
    if (x < 0 || y < 0 || x >= canvas->width || y >= canvas->height)
        return;
    struct glyph *glyph = &canvas->glyphs[y * canvas->width + x];
    /* Half of a wide character can't stay. */
    if (!glyph->code && x > 0)
        glyph[-1].code = L' ';
    if (x + 1 < canvas->width && !glyph[1].code)
        glyph[1].code = L' ';
    *glyph = (struct glyph){code < 0x80 || canvas->unicode ? code : in_ascii(code), ink};
}

void canvas_fill(struct canvas *canvas, struct rect area, wchar_t code, enum ink ink)
{
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = area.x; x < area.x + area.width; x++)
            canvas_put(canvas, x, y, code, ink);
}

void canvas_tint(struct canvas *canvas, struct rect line, enum ink ink)
{
    for (int x = int_max(line.x, 0); x < int_min(line.x + line.width, canvas->width); x++)
        if (line.y >= 0 && line.y < canvas->height)
            canvas->glyphs[line.y * canvas->width + x].ink = ink;
}

struct rect canvas_box(struct canvas *canvas, struct rect area)
{
    if (area.width < 4 || area.height < 2)
        return (struct rect){area.x, area.y, 0, 0};
    const int right = area.x + area.width - 1, bottom = area.y + area.height - 1;
    canvas_fill(canvas, rect_line(area, 0), L'─', INK_DIM);
    canvas_fill(canvas, rect_line(area, area.height - 1), L'─', INK_DIM);
    canvas_fill(canvas, (struct rect){area.x, area.y, 1, area.height}, L'│', INK_DIM);
    canvas_fill(canvas, (struct rect){right, area.y, 1, area.height}, L'│', INK_DIM);
    canvas_put(canvas, area.x, area.y, L'╭', INK_DIM);
    canvas_put(canvas, right, area.y, L'╮', INK_DIM);
    canvas_put(canvas, area.x, bottom, L'╰', INK_DIM);
    canvas_put(canvas, right, bottom, L'╯', INK_DIM);
    return (struct rect){area.x + 2, area.y + 1, area.width - 4, area.height - 2};
}
