// SPDX-License-Identifier: GPL-2.0-or-later
/* cmocka with the headers that it needs, and a seeded generator for property tests. */
#ifndef IBTOP_TESTS_UNIT_UNIT_H
#define IBTOP_TESTS_UNIT_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include <math.h>

#define TEST(name) static void name(void **state __attribute__((unused)))
#define assert_near(value, expected, tolerance)                                                    \
    assert_near_at(value, expected, tolerance, __FILE__, __LINE__)

static inline void assert_near_at(double value, double expected, double tolerance, const char *file,
                                  int line)
{
    if (!(fabs(value - expected) <= tolerance))
        fail_msg("%s:%d: %.17g is not within %g of %.17g", file, line, value, tolerance, expected);
}

/* SplitMix64: the same seed gives the same test on every machine. */
static inline uint64_t random_next(uint64_t *seed)
{
    uint64_t z = *seed += UINT64_C(0x9e3779b97f4a7c15);
    z = (z ^ z >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    z = (z ^ z >> 27) * UINT64_C(0x94d049bb133111eb);
    return z ^ z >> 31;
}

static inline uint64_t random_below(uint64_t *seed, uint64_t limit)
{
    return random_next(seed) % limit;
}

#endif
