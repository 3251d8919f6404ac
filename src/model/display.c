// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/display.h"

#include "base/text.h"

const char *const units_names[] = {"MB", "Mbit", "Gbit"};

static bool is_byte_rate(enum metric_id metric)
{
    return metrics[metric].kind == KIND_COUNTER && metrics[metric].unit == UNIT_BYTES;
}

double display_divisor(enum metric_id metric, enum units units)
{
    static const double bytes_per_unit[UNITS_COUNT] = {1 << 20, 1e6 / 8, 1e9 / 8};
    if (metrics[metric].unit == UNIT_BYTES)
        return bytes_per_unit[is_byte_rate(metric) ? units : UNITS_MB];
    return metrics[metric].unit == UNIT_BITS_PER_S ? 1e9 : 1;
}

const char *display_heading(char out[HEADING_SIZE], enum metric_id metric, enum units units)
{
    if (is_byte_rate(metric))
        return text_format(out, HEADING_SIZE, "%s%s/s", metrics[metric].heading,
                           units_names[units]);
    return text_copy(out, HEADING_SIZE, metrics[metric].heading);
}

static unsigned decimals_for(enum metric_id metric, double shown)
{
    enum {
        MOST_DECIMALS = 9
    };
    const enum metric_unit unit = metrics[metric].unit;
    unsigned decimals = 2;
    /* One error in an hour must not read as none. */
    for (double rest = shown;
         unit == UNIT_EVENTS && rest > 0 && rest < 0.01 && decimals < MOST_DECIMALS; decimals++)
        rest *= 10;
    if (unit == UNIT_EVENTS || unit == UNIT_PERCENT || is_byte_rate(metric))
        return decimals;
    return unit == UNIT_WATTS || unit == UNIT_BITS_PER_S;
}

size_t display_value(char out[NUMBER_TEXT_SIZE], enum metric_id metric, enum units units,
                     double value)
{
    const double shown = value / display_divisor(metric, units);
    return number_format_fixed(out, shown, decimals_for(metric, shown));
}
