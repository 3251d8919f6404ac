// SPDX-License-Identifier: GPL-2.0-or-later
/* The 95th percentile, against sorting. */
#include "unit/unit.h"

#include "model/percentile.h"

enum shape {
    SHAPE_RANDOM,
    SHAPE_RISING,
    SHAPE_FALLING,
    SHAPE_BUSY_THEN_IDLE,
    SHAPE_CLOSING_IN,
    SHAPE_FEW_VALUES,
    SHAPE_COUNT
};

static double value_at(enum shape shape, size_t i, size_t count, uint64_t *seed)
{
    const double noise = (double)random_below(seed, 1000000), rising = (double)i;
    const double values[] = {noise,
                             rising,
                             (double)count - rising,
                             i < count / 15 ? 4e10 + noise : noise / 1e3,
                             i % 20 ? rising : 2 * (double)count - rising,
                             floor(noise / 3e5)};
    return values[shape];
}

static int compare(const void *left, const void *right)
{
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

static void check(enum shape shape, size_t count, double tolerance, size_t slack)
{
    struct percentile percentile = {.tolerance = tolerance};
    double *values = memory_new(count, sizeof(*values)), answer = -1;
    uint64_t seed = count;
    for (size_t i = 0; i < count; i++)
        percentile_add(&percentile, values[i] = value_at(shape, i, count, &seed));
    qsort(values, count, sizeof(*values), compare);
    const size_t exact = (count * 95 + 99) / 100 - 1;
    assert_true(percentile_95(&percentile, &answer));
    assert_true(answer >= values[exact - slack] && answer <= values[exact + slack]);
    assert_non_null(bsearch(&answer, values, count, sizeof(*values), compare));
    assert_in_range(percentile.entries.count, 1, 8 / tolerance);
    percentile_clear(&percentile);
    free(values);
}

TEST(a_short_run_is_exact)
{
    for (enum shape shape = 0; shape < SHAPE_COUNT; shape++)
        for (size_t count = 1; count < 500; count += 1 + count / 8)
            check(shape, count, 0.002, 0);
}

TEST(a_long_run_is_within_the_tolerance_and_stays_small)
{
    for (enum shape shape = 0; shape < SHAPE_COUNT; shape++) {
        check(shape, 100000, 0.002, 200);
        check(shape, 20000, 0.01, 200);
    }
}

TEST(no_values_give_no_answer)
{
    double answer = 0;
    assert_false(percentile_95(&(struct percentile){0}, &answer));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_short_run_is_exact),
        cmocka_unit_test(a_long_run_is_within_the_tolerance_and_stays_small),
        cmocka_unit_test(no_values_give_no_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
