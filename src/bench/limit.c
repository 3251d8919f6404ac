// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/limit.h"

#include "base/text.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Bits in the unit after the prefix. "gb/s" could be either, and is refused. */
static double bits_of(char prefix, const char *unit)
{
    static const char *const bits[] = {"bit/s", "bits/s", "bit", "bits/sec"};
    static const char *const bytes[] = {"byte/s", "bytes/s", "bytes/sec"};
    for (size_t i = 0; i < LENGTH(bits); i++)
        if (strcasecmp(unit, bits[i]) == 0)
            return 1;
    for (size_t i = 0; i < LENGTH(bytes); i++)
        if (strcasecmp(unit, bytes[i]) == 0)
            return 8;
    if (strcmp(unit, "bps") == 0)
        return 1;
    if (!*unit || (strcmp(unit + 1, "/s") && strcmp(unit + 1, "/sec") && strcmp(unit + 1, "ps")))
        return 0;
    return *unit == 'B' ? 8 : *unit == 'b' && isupper((unsigned char)prefix) ? 1 : 0;
}

bool limit_parse_rate(const char *text, struct limit *limit, struct error *error)
{
    static const char prefixes[] = "KMGT";
    const char *unit = text;
    double number = 0;
    const bool has_number = number_scan_decimal(&unit, &number) && number > 0;
    unit += strspn(unit, " ");
    const char *prefix = *unit ? strchr(prefixes, toupper((unsigned char)*unit)) : NULL;
    if (has_number && strcmp(unit, "%") == 0) {
        *limit = (struct limit){number / 100, true};
        return number <= 100 || error_usage(error, "no link carries more than 100%%");
    }
    if (!has_number || !prefix || bits_of(*unit, unit + 1) == 0)
        return error_usage(
            error,
            "'%.60s' is not a rate above 0 with a clear unit; write bytes as 20GB/s, "
            "bits as 180Gb/s, or a share of the link as 85%%",
            text);
    *limit = (struct limit){
        number * pow(1000, (double)(prefix - prefixes + 1)) * bits_of(*unit, unit + 1), false};
    return true;
}

bool limit_parse_time(const char *text, struct limit *limit, struct error *error)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"", 1e-6},   {"us", 1e-6}, {"usec", 1e-6}, {"\xc2\xb5s", 1e-6},
                 {"ns", 1e-9}, {"ms", 1e-3}, {"s", 1}};
    const char *unit = text;
    double number = 0;
    if (number_scan_decimal(&unit, &number) && number > 0) {
        for (size_t i = 0; i < LENGTH(units); i++) {
            *limit = (struct limit){number * units[i].seconds, false};
            if (strcasecmp(unit + strspn(unit, " "), units[i].name) == 0)
                return true;
        }
    }
    return error_usage(error, "'%.60s' is not a time above 0; write 2.5us or 1ms", text);
}

const char *figure_format(char out[NUMBER_TEXT_SIZE], double value, enum figure_unit unit)
{
    static const char *const names[] = {"Gb/s", "GB/s", "us"};
    static const double divisors[] = {1e9, 8e9, 1e-6};
    const double shown = value / divisors[unit];
    if (isnan(value))
        return "-";
    return text_format(out, NUMBER_TEXT_SIZE, shown > 0 && shown < 1 ? "%.3g %s" : "%.2f %s", shown,
                       names[unit]);
}
