// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/table.h"

#include "base/text.h"

#include <string.h>
#include <wchar.h>

void table_add(struct table *table, const char *format, ...)
{
    struct buffer cell = {0};
    va_list arguments;
    va_start(arguments, format);
    buffer_format_list(&cell, format, arguments);
    va_end(arguments);
    strings_add(&table->cells, cell.length ? text_make_safe(cell.data) : "-");
    buffer_free(&cell);
}

static size_t cell_width(const char *cell)
{
    wchar_t wide[256];
    const size_t count = mbstowcs(wide, cell, LENGTH(wide));
    const int width = count < LENGTH(wide) ? wcswidth(wide, count) : -1;
    return width < 0 ? strlen(cell) : (size_t)width;
}

void table_render(struct table *table, struct buffer *out)
{
    const size_t columns = strlen(table->alignment);
    size_t *widths = memory_new(columns, sizeof(*widths));
    for (size_t i = 0; i < table->cells.count; i++)
        if (cell_width(table->cells.items[i]) > widths[i % columns])
            widths[i % columns] = cell_width(table->cells.items[i]);
    for (size_t i = 0; i < table->cells.count; i++) {
        const size_t column = i % columns;
        const size_t padding = widths[column] - cell_width(table->cells.items[i]);
        const bool right = table->alignment[column] == 'r';
        buffer_add_spaces(out, right ? padding : 0);
        buffer_add(out, table->cells.items[i]);
        if (column + 1 == columns)
            buffer_add_char(out, '\n');
        else
            buffer_add_spaces(out, right ? 2 : padding + 2);
    }
    free(widths);
    strings_free(&table->cells);
}
