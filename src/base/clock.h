// SPDX-License-Identifier: GPL-2.0-or-later
/* Time, in nanoseconds. */
#ifndef IBTOP_BASE_CLOCK_H
#define IBTOP_BASE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define NS_PER_US INT64_C(1000)
#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)

enum time_format {
    TIME_HMS,
    TIME_ISO,
    TIME_EPOCH
};
enum {
    TIME_TEXT_SIZE = 48
};

/* Monotonic: for every duration and deadline. */
int64_t clock_now_ns(void);
/* Since 1970: only to label things. */
int64_t clock_wall_ns(void);
struct timespec clock_timespec(int64_t time_ns);
/* Milliseconds from now until a monotonic deadline, rounded up, as poll wants them. */
int clock_timeout_ms(int64_t deadline_ns);
/* Local time. TIME_ISO is RFC 3339, with the offset. */
const char *clock_format(char out[TIME_TEXT_SIZE], int64_t wall_ns, enum time_format format,
                         bool milliseconds);

static inline double clock_seconds(int64_t duration_ns)
{
    return (double)duration_ns / (double)NS_PER_S;
}

#endif
