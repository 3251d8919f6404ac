// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/field.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

const char *field_number(char out[NUMBER_TEXT_SIZE], double value)
{
    unsigned decimals = 9;
    for (uint64_t limit = 1; decimals && fabs(value) >= (double)limit; limit *= 10)
        decimals--;
    size_t length = number_format_fixed(out, value, decimals);
    while (decimals && out[length - 1] == '0')
        length--;
    out[length - (out[length - 1] == '.')] = '\0';
    return out;
}

void field_add_number(struct buffer *out, double value)
{
    char text[NUMBER_TEXT_SIZE];
    buffer_add(out, field_number(text, value));
}

const char *field_time(char out[TIME_TEXT_SIZE], const struct style *style, int64_t wall_ns)
{
    return clock_format(out, wall_ns, style->time_format_given ? style->time_format : TIME_ISO,
                        true);
}

const char *field_port(const struct row *row)
{
    const char *name = row->subject->name, *host = row->subject->facts[FACT_HOST];
    if (host && text_starts_with(name, host) && name[strlen(host)] == '/')
        return name + strlen(host) + 1;
    return name;
}

bool field_interval(const struct monitor *monitor, const struct row *row, double *seconds)
{
    *seconds = row->seconds;
    return row->period == monitor->period && row->seconds > 0;
}

double field_run_seconds(const struct style *style, const struct row *row)
{
    double seconds = 0;
    for (size_t i = 0; i < style->columns.count; i++) {
        const struct cell *cell = row->cells[style->columns.ids[i]];
        if (cell && cell->total_seconds > seconds)
            seconds = cell->total_seconds;
    }
    return seconds;
}
