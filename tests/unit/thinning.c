// SPDX-License-Identifier: GPL-2.0-or-later
/* A model that is spared the counters that lie still must find what one that gets them all does. */
#include "unit/unit.h"

#include "base/clock.h"
#include "model/monitor.h"
#include "record/thinning.h"

static void assert_same(const struct monitor *whole, const struct monitor *thinned,
                        enum metric_id metric)
{
    const struct row *a = whole->rows.items[0], *b = thinned->rows.items[0];
    double recent_a = 0, recent_b = 0;
    assert_int_equal(a->cells[metric]->status, b->cells[metric]->status);
    assert_near(b->cells[metric]->value, a->cells[metric]->value, 0);
    assert_near(b->cells[metric]->total, a->cells[metric]->total, 0);
    assert_int_equal(a->cells[metric]->grew_wall_ns, b->cells[metric]->grew_wall_ns);
    assert_int_equal(cell_recent(a->cells[metric], &recent_a),
                     cell_recent(b->cells[metric], &recent_b));
    assert_near(recent_b, recent_a, 1e-6);
    assert_near(b->seconds, a->seconds, 0);
}

TEST(rates_totals_and_recent_means_stay_the_same)
{
    const struct counter_shape shape = {16, true, 1};
    struct subject *subject = subject_new(SUBJECT_PORT, "mlx5_0:1");
    struct thinning thinning = {.groups = GROUP_BIT(GROUP_ERRORS)};
    struct monitor whole = {0}, thinned = {0};
    struct sample sample = {0};
    uint64_t seed = 5, errors = 0, left_out = 0, preludes = 0;
    uint32_t epoch = 1;
    for (int64_t tick = 1; tick < 60000; tick++) {
        sample_clear(&sample);
        sample.wall_ns = tick * NS_PER_S / 2;
        sample.baseline = tick % 20000 == 1;
        struct reading *reading = sample_add_reading(&sample, subject);
        reading->before_ns = reading->after_ns = sample.wall_ns;
        reading->epoch = epoch += random_below(&seed, 9000) == 0;
        errors += random_below(&seed, 900) ? 0 : 1 + random_below(&seed, 50);
        sample_put_gauge(&sample, METRIC_BUSY_TIME, (double)random_below(&seed, 100));
        if (tick % 2)
            sample_put_counter(&sample, METRIC_SYMBOL_ERRORS, errors, shape);
        monitor_apply(&whole, &sample);
        const struct sample *prelude = thinning_apply(&thinning, &sample);
        if (prelude)
            monitor_apply(&thinned, prelude);
        monitor_apply(&thinned, &sample);
        preludes += prelude != NULL;
        left_out += tick % 2 && sample.readings.items[0].count == 1;
        assert_same(&whole, &thinned, METRIC_SYMBOL_ERRORS);
        assert_same(&whole, &thinned, METRIC_BUSY_TIME);
    }
    assert_true(left_out > 10000 && preludes > 10);
    thinning_free(&thinning);
    monitor_free(&whole);
    monitor_free(&thinned);
    sample_free(&sample);
    subject_release(subject);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_totals_and_recent_means_stay_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
