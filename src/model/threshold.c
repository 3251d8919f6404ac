// SPDX-License-Identifier: GPL-2.0-or-later
#include "model/threshold.h"

#include "base/text.h"
#include "model/metric_key.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool measure_find(struct measure *measure, const char *name, struct error *error)
{
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++)
        for (enum units units = 0; units < UNITS_COUNT; units++) {
            char heading[HEADING_SIZE];
            *measure = (struct measure){metric, display_divisor(metric, units), true};
            if (!strcasecmp(name, display_heading(heading, metric, units)))
                return true;
        }
    measure->scale = 1;
    measure->has_unit = metric_from_key(name, &measure->metric);
    return measure->has_unit || metric_find(name, &measure->metric, error);
}

/* In bytes; 0 if it is no unit of data. B and b alone differ, so there the letter case counts. */
static double data_unit_bytes(const char *unit, bool is_link_rate)
{
    static const char prefixes[] = "KMGT";
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    const double power = prefix ? (double)(prefix - prefixes + 1) : 0;
    const char *rest = unit + (prefix != NULL);
    if (!strcmp(rest, "B") || (prefix && !strcasecmp(rest, "iB")))
        return pow(1024, power);
    const bool is_bits = !strcasecmp(rest, "bit") || !strcmp(rest, "bps") ||
                         (!strcmp(rest, "b") && isupper((unsigned char)*unit)) ||
                         (!*rest && is_link_rate);
    return is_bits ? pow(1000, power) / 8 : 0;
}

/* Base units for each `typed`; 0 if the metric has no such unit. */
static double unit_scale(const struct measure *measure, const char *typed)
{
    const struct metric *metric = &metrics[measure->metric];
    char unit[16];
    const size_t length = strlen(text_copy(unit, sizeof(unit), typed));
    const bool is_rate = metric->kind == KIND_COUNTER || metric->unit == UNIT_BITS_PER_S;
    if (is_rate && length >= 2 && !strcasecmp(unit + length - 2, "/s"))
        unit[length - 2] = '\0';
    if (!*unit)
        return measure->scale;
    if (metric->unit == UNIT_BYTES || metric->unit == UNIT_BITS_PER_S)
        return metric->unit == UNIT_BYTES ? data_unit_bytes(unit, false)
                                          : 8 * data_unit_bytes(unit, true);
    return (metric->unit == UNIT_PERCENT && !strcmp(unit, "%")) ||
           (metric->unit == UNIT_WATTS && !strcasecmp(unit, "W")) ||
           (metric->unit == UNIT_CELSIUS && (!strcasecmp(unit, "C") || !strcmp(unit, "°C")));
}

bool threshold_parse(const struct measure *measure, const char *text, double *value,
                     struct error *error)
{
    const struct metric *metric = &metrics[measure->metric];
    const bool is_data = metric->unit == UNIT_BYTES || metric->unit == UNIT_BITS_PER_S;
    char *unit = NULL;
    const double number = strtod(text, &unit);
    if (unit == text || !(number >= 0 && number < 1e30) || *unit == ',')
        return error_usage(error, "'%s' is not a number from 0, such as 80 or 0.5", text);
    const double scale = unit_scale(measure, unit);
    if (scale == 0)
        return error_usage(error, "'%s' is no unit of %s; %s", unit, metric->name,
                           is_data ? "write KB, MB, GB, Mbit or Gbit"
                                   : "leave it out, and put 'for' before a time");
    if (metric->unit == UNIT_BITS_PER_S && !*unit && !measure->has_unit && number > 0 &&
        number < 1e6)
        return error_usage(error, "%s counts bits a second; write %sGbit", metric->name, text);
    *value = number * scale;
    return true;
}
