// SPDX-License-Identifier: GPL-2.0-or-later
#include "tui/figure.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

const char *figure_fit(char out[NUMBER_TEXT_SIZE], double value, unsigned decimals, int width)
{
    for (const char *prefix = " kMGTPE"; *prefix; prefix++, value /= 1000, decimals = 1) {
        const int suffix = *prefix != ' ';
        for (unsigned shown = decimals + 1;
             shown-- > 0 && (!suffix || value < 999.5) && (!suffix || shown || value >= 1);) {
            const size_t length = number_format_fixed(out, value, shown);
            /* Something small must not read as nothing. */
            if (value > 0 && !strpbrk(out, "123456789"))
                return text_copy(out, NUMBER_TEXT_SIZE,
                                 suffix                ? "#"
                                 : width >= 4 && shown ? "<0.1"
                                                       : "<1");
            if ((int)length + suffix > width || length + 2 > NUMBER_TEXT_SIZE)
                continue;
            out[length] = (char)(suffix ? *prefix : '\0');
            out[length + 1] = '\0';
            return out;
        }
    }
    return text_copy(out, NUMBER_TEXT_SIZE, "#");
}

const char *figure_of_metric(char out[NUMBER_TEXT_SIZE], enum metric_id metric, enum units units,
                             double value, int width)
{
    const double shown = value / display_divisor(metric, units);
    /* 7.2M beside 10.2M compares better than 7150550 does. */
    if (metrics[metric].unit == UNIT_PACKETS && width == 7)
        width--;
    if (metrics[metric].unit == UNIT_EVENTS && (value == 0 || value >= 100))
        return figure_fit(out, value, 0, width);
    if ((int)display_value(out, metric, units, value) <= width)
        return out;
    return figure_fit(out, shown, fabs(shown) < 1000 ? 2 : 0, width);
}
