// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/protocol.h"

#include "base/number.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

struct line_fields protocol_split(char *line)
{
    struct line_fields fields = {0};
    for (size_t i = 0; i < LINE_FIELDS_MAX; i++) {
        fields.count += line != NULL;
        fields.items[i] = line ? strsep(&line, "\t") : "";
    }
    return fields;
}

void protocol_add(struct buffer *line, const char *text)
{
    buffer_add_char(line, '\t');
    const size_t start = line->length;
    buffer_add(line, text);
    for (char *at = line->data + start; (at = strpbrk(at, "\t\r\n"));)
        *at = ' ';
}

void protocol_add_number(struct buffer *line, double value)
{
    if (value >= 0)
        buffer_format(line, "\t%.0f", value);
    else
        buffer_add(line, "\t-");
}

double protocol_number(const char *field)
{
    uint64_t value = 0;
    return number_parse_u64(field, &value) ? (double)value : NAN;
}

int protocol_integer(const char *field)
{
    const double value = protocol_number(field);
    return value <= INT32_MAX ? (int)value : -1;
}

void protocol_send(struct buffer *line)
{
    puts(buffer_text(line));
    fflush(stdout);
    buffer_free(line);
}
