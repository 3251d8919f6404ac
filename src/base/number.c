// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/number.h"

#include "base/clock.h"
#include "base/text.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char digits[] = "0123456789";

bool number_scan_u64(const char **cursor, uint64_t *value)
{
    const char *at = *cursor;
    uint64_t sum = 0;
    for (; *at >= '0' && *at <= '9'; at++)
        if (__builtin_mul_overflow(sum, 10U, &sum) ||
            __builtin_add_overflow(sum, (uint64_t)(*at - '0'), &sum))
            return false;
    if (at == *cursor)
        return false;
    *cursor = at;
    *value = sum;
    return true;
}

bool number_scan_decimal(const char **cursor, double *value)
{
    char plain[NUMBER_TEXT_SIZE];
    const size_t whole = strspn(*cursor, digits);
    const size_t fraction = (*cursor)[whole] == '.' ? strspn(*cursor + whole + 1, digits) : 0;
    const size_t length = whole + (fraction ? fraction + 1 : 0);
    if (!length || length >= sizeof(plain))
        return false;
    *value = strtod(text_copy(plain, length + 1, *cursor), NULL);
    *cursor += length;
    return true;
}

bool number_parse_u64(const char *text, uint64_t *value)
{
    return number_scan_u64(&text, value) && !*text;
}

bool number_parse_decimal(const char *text, double *value)
{
    return number_scan_decimal(&text, value) && !*text;
}

static int64_t scan_time_unit(const char **cursor)
{
    static const struct {
        const char *name;
        int64_t ns;
    } units[] = {{"ms", NS_PER_MS},      {"min", 60 * NS_PER_S}, {"m", 60 * NS_PER_S},
                 {"sec", NS_PER_S},      {"s", NS_PER_S},        {"h", 3600 * NS_PER_S},
                 {"d", 86400 * NS_PER_S}};
    for (size_t i = 0; i < LENGTH(units); i++) {
        const size_t length = strlen(units[i].name);
        if (strncasecmp(*cursor, units[i].name, length) == 0) {
            *cursor += length;
            return units[i].ns;
        }
    }
    return 0;
}

bool number_parse_duration(const char *text, int64_t *duration_ns)
{
    double amount = 0, total_ns = 0;
    if (number_parse_decimal(text, &amount)) {
        total_ns = amount * (double)NS_PER_S;
    } else {
        do {
            const int64_t unit_ns = number_scan_decimal(&text, &amount) ? scan_time_unit(&text) : 0;
            if (!unit_ns)
                return false;
            total_ns += amount * (double)unit_ns;
        } while (*text);
    }
    if (total_ns > 100 * 365.25 * 86400 * (double)NS_PER_S)
        return false;
    *duration_ns = (int64_t)(total_ns + 0.5);
    return true;
}

/* Writes `value` with a point before its last `decimals` digits. */
static size_t write_digits(char *out, uint64_t value, unsigned decimals)
{
    size_t count = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        count++;
    const size_t length = (count > decimals ? count : decimals + 1) + (decimals > 0);
    out[length] = '\0';
    for (size_t i = length; i-- > 0;) {
        if (decimals && i == length - decimals - 1) {
            out[i] = '.';
        } else {
            out[i] = (char)('0' + value % 10);
            value /= 10;
        }
    }
    return length;
}

size_t number_format_u64(char out[NUMBER_TEXT_SIZE], uint64_t value)
{
    return write_digits(out, value, 0);
}

size_t number_format_fixed(char out[NUMBER_TEXT_SIZE], double value, unsigned decimals)
{
    double scaled = value;
    for (unsigned i = 0; i < decimals; i++)
        scaled *= 10;
    if (scaled >= 0 && scaled < 1e15)
        return write_digits(out, (uint64_t)(int64_t)(scaled + 0.5), decimals);
    return strlen(text_format(out, NUMBER_TEXT_SIZE, fabs(value) < 1e30 ? "%.*f" : "%.*g",
                              (int)decimals, value));
}

const char *number_format_bytes(char out[NUMBER_TEXT_SIZE], double bytes)
{
    static const char *const units[] = {"B", "KB", "MB", "GB", "TB", "PB", "EB"};
    size_t unit = 0;
    for (; bytes >= 1024 && unit + 1 < LENGTH(units); unit++)
        bytes /= 1024;
    return text_format(out, NUMBER_TEXT_SIZE, "%.*f %s", unit > 0, bytes, units[unit]);
}

const char *number_format_duration(char out[NUMBER_TEXT_SIZE], int64_t duration_ns)
{
    const int64_t s = (duration_ns + NS_PER_S / 2) / NS_PER_S;
    /* %g would give an exponent under 100 ns, and for what it rounds up to 1000 ms. */
    if (duration_ns < NS_PER_S - NS_PER_MS / 2)
        return text_format(out, NUMBER_TEXT_SIZE,
                           duration_ns > 0 && duration_ns < 100 ? "%.6fms" : "%.3gms",
                           (double)duration_ns / (double)NS_PER_MS);
    if (s < 60)
        return text_format(out, NUMBER_TEXT_SIZE, "%.3gs", clock_seconds(duration_ns));
    if (s < 3600)
        return text_format(out, NUMBER_TEXT_SIZE,
                           s % 60 ? "%" PRId64 "m%" PRId64 "s" : "%" PRId64 "m", s / 60, s % 60);
    return text_format(out, NUMBER_TEXT_SIZE,
                       s / 60 % 60 ? "%" PRId64 "h%" PRId64 "m" : "%" PRId64 "h", s / 3600,
                       s / 60 % 60);
}
