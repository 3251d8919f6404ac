// SPDX-License-Identifier: GPL-2.0-or-later
/* Text on the canvas: measured in columns, cut to fit, and wrapped. */
#include "tui/canvas.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    TEXT_COLUMNS_MAX = 1100
};

/* Text with one entry for each column; a wide character is followed by a 0. */
struct columns_text {
    wchar_t codes[TEXT_COLUMNS_MAX + 1];
    int width;
};

/* Returns the bytes that the character takes. */
static size_t decode_one(const struct canvas *canvas, const char *text, wchar_t *code)
{
    mbstate_t state = {0};
    size_t length = canvas->unicode ? mbrtowc(code, text, strnlen(text, 4), &state) : 0;
    if (length >= 1 && length <= 4)
        return length;
    *code = L'?';
    for (length = 1; (text[length] & 0xc0) == 0x80;)
        length++;
    return length;
}

/* Characters without a width of their own are left out: terminals don't agree on them. */
static void decode(const struct canvas *canvas, const char *text, struct columns_text *out)
{
    out->width = 0;
    while (*text && out->width < TEXT_COLUMNS_MAX) {
        if (*text >= ' ' && *text <= '~') {
            out->codes[out->width++] = (unsigned char)*text++;
            continue;
        }
        wchar_t code = 0;
        text += decode_one(canvas, text, &code);
        const int width = wcwidth(code);
        if (width)
            out->codes[out->width++] = width < 0 ? L'?' : code;
        if (width > 1)
            out->codes[out->width++] = 0;
    }
}

/* Draws columns `from` to `from + count`. A wide character that is cut becomes a space. */
static void put_part(struct canvas *canvas, int x, int y, enum ink ink,
                     const struct columns_text *text, int from, int count)
{
    for (int i = 0; i < count && from + i < text->width; i++) {
        const wchar_t code = text->codes[from + i];
        const bool is_wide = code && from + i + 1 < text->width && !text->codes[from + i + 1];
        const bool is_whole = is_wide && i + 1 < count && x + i >= 0 && x + i + 1 < canvas->width;
        canvas_put(canvas, x + i, y, code && is_wide == is_whole ? code : L' ', ink);
        if (is_whole)
            canvas_put(canvas, x + ++i, y, 0, ink);
    }
}

static void put_text(struct canvas *canvas, struct rect line, enum align align, enum ink ink,
                     const struct columns_text *text)
{
    const int spare = line.width - text->width;
    if (line.width <= 0 || line.height <= 0)
        return;
    if (spare >= 0) {
        const int indent = align == ALIGN_RIGHT ? spare : align == ALIGN_CENTRE ? spare / 2 : 0;
        put_part(canvas, line.x + indent, line.y, ink, text, 0, text->width);
        return;
    }
    const int tail = align == ALIGN_NAME ? line.width / 2 : 0, head = line.width - tail - 1;
    put_part(canvas, line.x, line.y, ink, text, 0, head);
    canvas_put(canvas, line.x + head, line.y, L'…', ink);
    put_part(canvas, line.x + head + 1, line.y, ink, text, text->width - tail, tail);
}

int canvas_measure(const struct canvas *canvas, const char *text)
{
    struct columns_text decoded;
    decode(canvas, text, &decoded);
    return decoded.width;
}

void canvas_text(struct canvas *canvas, struct rect line, enum align align, enum ink ink,
                 const char *text)
{
    struct columns_text decoded;
    decode(canvas, text, &decoded);
    put_text(canvas, line, align, ink, &decoded);
}

static bool add(struct canvas *canvas, struct rect *line, enum ink ink, bool may_cut,
                const char *format, va_list arguments)
{
    char text[TEXT_COLUMNS_MAX];
    struct columns_text decoded;
    vsnprintf(text, sizeof(text), format, arguments);
    decode(canvas, text, &decoded);
    if (decoded.width > line->width && !may_cut)
        return false;
    put_text(canvas, rect_take_left(line, decoded.width), ALIGN_LEFT, ink, &decoded);
    return true;
}

void canvas_add(struct canvas *canvas, struct rect *line, enum ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add(canvas, line, ink, true, format, arguments);
    va_end(arguments);
}

bool canvas_offer(struct canvas *canvas, struct rect *line, enum ink ink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const bool fits = add(canvas, line, ink, false, format, arguments);
    va_end(arguments);
    return fits;
}

static int find_break(const struct columns_text *text, int from, int width)
{
    if (text->width - from <= width)
        return text->width - from;
    for (int length = width; length > width / 2; length--)
        if (text->codes[from + length] == L' ')
            return length;
    return text->codes[from + width] || width == 1 ? width : width - 1;
}

int canvas_wrap(struct canvas *canvas, struct rect area, enum ink ink, const char *text)
{
    struct columns_text decoded;
    int line = 0;
    decode(canvas, text, &decoded);
    for (int from = 0; from < decoded.width && area.width > 0; line++) {
        const int length = find_break(&decoded, from, area.width);
        if (line < area.height)
            put_part(canvas, area.x, area.y + line, ink, &decoded, from, length);
        from += length;
        if (line == area.height - 1 && from < decoded.width)
            canvas_put(canvas, area.x + int_min(length, area.width - 1), area.y + line, L'…', ink);
        while (from < decoded.width && decoded.codes[from] == L' ')
            from++;
    }
    return line;
}
