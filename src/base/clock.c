// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/clock.h"

#include "base/number.h"

#include <limits.h>
#include <stdlib.h>

static int64_t read_clock(clockid_t id)
{
    struct timespec now;
    clock_gettime(id, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t clock_now_ns(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

int64_t clock_wall_ns(void)
{
    return read_clock(CLOCK_REALTIME);
}

struct timespec clock_timespec(int64_t time_ns)
{
    return (struct timespec){.tv_sec = time_ns / NS_PER_S, .tv_nsec = time_ns % NS_PER_S};
}

int clock_timeout_ms(int64_t deadline_ns)
{
    const int64_t left_ns = deadline_ns - clock_now_ns();
    if (left_ns <= 0)
        return 0;
    return left_ns / NS_PER_MS >= INT_MAX ? INT_MAX : (int)((left_ns + NS_PER_MS - 1) / NS_PER_MS);
}

/* Writes `separator`, unless it is 0, then `value` in `width` digits. */
static char *put_field(char *at, char separator, long value, int width)
{
    if (separator)
        *at++ = separator;
    for (int i = width - 1; i >= 0; i--, value /= 10)
        at[i] = (char)('0' + value % 10);
    return at + width;
}

/* No zone changes its offset within a minute, so one look-up serves the whole minute. */
static struct tm local_time(time_t seconds)
{
    static _Thread_local struct tm cached;
    static _Thread_local time_t cached_minute = -1;
    const time_t minute = seconds - seconds % 60;
    if (minute != cached_minute)
        localtime_r(&minute, &cached);
    cached_minute = minute;
    struct tm local = cached;
    local.tm_sec = (int)(seconds % 60);
    return local;
}

const char *clock_format(char out[TIME_TEXT_SIZE], int64_t wall_ns, enum time_format format,
                         bool milliseconds)
{
    const struct timespec time = clock_timespec(wall_ns < 0 ? 0 : wall_ns);
    const struct tm local = local_time(time.tv_sec);
    char *at = out;
    if (format == TIME_ISO) {
        at = put_field(at, 0, local.tm_year + 1900L, 4);
        at = put_field(at, '-', local.tm_mon + 1L, 2);
        at = put_field(at, '-', local.tm_mday, 2);
    }
    if (format == TIME_EPOCH) {
        at += number_format_u64(out, (uint64_t)time.tv_sec);
    } else {
        at = put_field(at, format == TIME_ISO ? 'T' : 0, local.tm_hour, 2);
        at = put_field(at, ':', local.tm_min, 2);
        at = put_field(at, ':', local.tm_sec, 2);
    }
    if (milliseconds)
        at = put_field(at, '.', time.tv_nsec / NS_PER_MS, 3);
    if (format == TIME_ISO) {
        at = put_field(at, local.tm_gmtoff < 0 ? '-' : '+', labs(local.tm_gmtoff) / 3600, 2);
        at = put_field(at, ':', labs(local.tm_gmtoff) / 60 % 60, 2);
    }
    *at = '\0';
    return out;
}
