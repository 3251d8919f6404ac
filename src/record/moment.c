// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/moment.h"

#include "base/clock.h"
#include "base/compiler.h"
#include "base/number.h"

#include <string.h>

#define LATEST_S INT64_C(4102444800) /* 2100 */
enum {
    HOUR_S = 3600,
    DAY_S = 24 * HOUR_S
};

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool scan_part(const char **cursor, int most_digits, int limit, int *value)
{
    int digits = 0;
    for (*value = 0; digits < most_digits && is_digit(**cursor); digits++)
        *value = *value * 10 + *(*cursor)++ - '0';
    return digits && *value <= limit;
}

static bool accept(const char **cursor, const char *characters)
{
    const bool found = **cursor && strchr(characters, **cursor);
    *cursor += found;
    return found;
}

static void scan_fraction(const char **cursor, struct moment *moment)
{
    if (**cursor != '.' || !is_digit((*cursor)[1]))
        return;
    moment->resolution_ns = NS_PER_MS;
    ++*cursor;
    for (int64_t unit_ns = NS_PER_S / 10; is_digit(**cursor); unit_ns /= 10)
        moment->ns += (*(*cursor)++ - '0') * unit_ns;
}

static bool scan_clock(const char **cursor, struct tm *time, struct moment *moment)
{
    if (!scan_part(cursor, 2, 24, &time->tm_hour) || !accept(cursor, ":") ||
        !scan_part(cursor, 2, 59, &time->tm_min) ||
        (accept(cursor, ":") && !scan_part(cursor, 2, 60, &time->tm_sec)))
        return false;
    scan_fraction(cursor, moment);
    const char *at = *cursor + (**cursor == ' ');
    const bool is_pm = strncasecmp(at, "pm", 2) == 0;
    if ((is_pm || strncasecmp(at, "am", 2) == 0) && (!at[2] || at[2] == ' ' || at[2] == '\t')) {
        time->tm_hour = time->tm_hour % 12 + (is_pm ? 12 : 0);
        *cursor = at + 2;
    }
    return time->tm_hour < 24 || (!time->tm_min && !time->tm_sec);
}

static bool scan_date(const char **cursor, struct tm *time)
{
    if (!scan_part(cursor, 4, 2099, &time->tm_year) || !accept(cursor, "-/") ||
        !scan_part(cursor, 2, 12, &time->tm_mon) || !accept(cursor, "-/") ||
        !scan_part(cursor, 2, 31, &time->tm_mday))
        return false;
    time->tm_year -= 1900;
    time->tm_mon--;
    struct tm real = *time;
    return timegm(&real) >= 0 && real.tm_mon == time->tm_mon;
}

static bool scan_dated(const char **cursor, struct moment *moment)
{
    struct tm time = {.tm_isdst = -1};
    int hours = 0, minutes = 0;
    if (!scan_date(cursor, &time))
        return false;
    const bool has_clock = **cursor && strchr("Tt ", **cursor) && is_digit((*cursor)[1]);
    *cursor += has_clock;
    if (has_clock && !scan_clock(cursor, &time, moment))
        return false;
    const int sign = **cursor == '-' ? -1 : 1;
    const bool has_offset = has_clock && accept(cursor, "+-");
    if (has_offset && !scan_part(cursor, 2, 23, &hours))
        return false;
    if (has_offset && (accept(cursor, ":") || is_digit(**cursor)) &&
        !scan_part(cursor, 2, 59, &minutes))
        return false;
    const time_t seconds = has_offset || accept(cursor, "Zz")
                               ? timegm(&time) - sign * (hours * HOUR_S + minutes * 60)
                               : mktime(&time);
    moment->ns += seconds * NS_PER_S;
    if (!has_clock)
        moment->resolution_ns = DAY_S * NS_PER_S;
    return seconds > 0;
}

bool moment_scan(const char **cursor, struct moment *moment)
{
    enum {
        LEAST_EPOCH_DIGITS = 9
    };
    const bool is_marked = accept(cursor, "@");
    const size_t digits = strspn(*cursor, "0123456789");
    struct tm time = {0};
    uint64_t seconds = 0;
    *moment = (struct moment){.has_date = digits > 2 || is_marked, .resolution_ns = NS_PER_S};
    if (is_marked || digits >= LEAST_EPOCH_DIGITS) {
        if (!number_scan_u64(cursor, &seconds) || seconds >= LATEST_S)
            return false;
        moment->ns = (int64_t)seconds * NS_PER_S;
        scan_fraction(cursor, moment);
        return true;
    }
    if (moment->has_date)
        return scan_dated(cursor, moment);
    if (!scan_clock(cursor, &time, moment))
        return false;
    moment->ns += (time.tm_hour * HOUR_S + time.tm_min * 60 + time.tm_sec) % DAY_S * NS_PER_S;
    return true;
}

bool moment_parse(const char *text, struct moment *moment)
{
    return moment_scan(&text, moment) && !*text;
}

static int64_t time_of_day_ns(int64_t wall_ns)
{
    const struct timespec time = clock_timespec(wall_ns);
    struct tm local = {0};
    localtime_r(&time.tv_sec, &local);
    return (local.tm_hour * HOUR_S + local.tm_min * 60 + local.tm_sec) * NS_PER_S + time.tv_nsec;
}

int64_t moment_next(const struct moment *moment, int64_t earliest_ns)
{
    /* Today or tomorrow, and either may be an hour off when daylight saving begins or ends. */
    static const int hours[] = {-1, 0, 1, 23, 24, 25};
    const int64_t today_ns = earliest_ns + moment->ns - time_of_day_ns(earliest_ns);
    for (size_t i = 0; i < LENGTH(hours); i++) {
        const int64_t wall_ns = today_ns + hours[i] * HOUR_S * NS_PER_S;
        if (wall_ns >= earliest_ns && time_of_day_ns(wall_ns) == moment->ns)
            return wall_ns;
    }
    return today_ns < earliest_ns ? today_ns + DAY_S * NS_PER_S : today_ns;
}

int64_t moment_place(const struct moment *moment, int64_t first_ns, int64_t last_ns)
{
    if (moment->has_date)
        return moment->ns;
    const int64_t after_ns = moment_next(moment, first_ns - first_ns % moment->resolution_ns),
                  before_ns = moment_next(moment, after_ns - (DAY_S + HOUR_S) * NS_PER_S);
    return after_ns - last_ns <= first_ns - before_ns ? after_ns : before_ns;
}
