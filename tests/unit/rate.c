// SPDX-License-Identifier: GPL-2.0-or-later
/* The step between two counts, and what the monitor makes of readings. */
#include "unit/unit.h"

#include "base/clock.h"
#include "model/cell.h"
#include "model/monitor.h"

static const struct counter_shape wide = {64, true, 4}, narrow = {32, true, 4},
                                  driver = {32, false, 1};

static struct step step_of(struct counter_shape shape, uint64_t earlier, uint64_t later)
{
    return rate_step(&(struct count){earlier, NS_PER_S, NS_PER_S, 1, shape},
                     &(struct count){later, 3 * NS_PER_S, 3 * NS_PER_S, 1, shape});
}

TEST(any_growth_is_exact_even_across_a_wrap)
{
    uint64_t seed = 1;
    for (int i = 0; i < 20000; i++) {
        const uint64_t growth = random_below(&seed, UINT64_C(1) << 45);
        const uint64_t start =
            i % 2 ? random_next(&seed) : UINT64_MAX - 1 - random_below(&seed, growth + 1);
        const struct step step = step_of(wide, start, start + growth);
        assert_int_equal(step.status, VALUE_KNOWN);
        assert_near(step.amount, (double)growth * 4, 0);
        assert_near(step.seconds, 2, 0);
    }
}

TEST(a_pma_counter_that_falls_was_reset)
{
    uint64_t seed = 2;
    for (int i = 0; i < 20000; i++) {
        const uint64_t earlier = 1 + random_below(&seed, UINT64_C(1) << (1 + i % 62));
        assert_int_equal(
            step_of(i % 2 ? wide : narrow, earlier, random_below(&seed, earlier)).status,
            VALUE_RESET);
    }
    assert_int_equal(step_of(narrow, UINT32_MAX - 5, 10).status, VALUE_RESET);
    assert_int_equal(step_of(wide, UINT64_MAX, 10).status, VALUE_RESET);
}

TEST(a_driver_counter_wraps_only_from_near_its_top)
{
    assert_near(step_of(driver, UINT32_MAX - 5, 10).amount, 16, 0);
    assert_near(step_of(driver, UINT32_MAX - 5, UINT32_MAX).amount, 5, 0);
    assert_near(step_of(driver, UINT64_MAX - 5, 10).amount, 16, 0);
    assert_int_equal(step_of(driver, UINT32_MAX / 2, 10).status, VALUE_RESET);
    assert_int_equal(step_of(driver, UINT64_C(3) * UINT32_MAX, 10).status, VALUE_RESET);
}

TEST(a_counter_at_its_maximum_is_stuck)
{
    assert_int_equal(step_of(narrow, UINT32_MAX, UINT32_MAX).status, VALUE_STUCK);
    assert_int_equal(step_of(narrow, 5, UINT32_MAX).status, VALUE_STUCK);
    assert_int_equal(step_of((struct counter_shape){4, true, 1}, 15, 15).status, VALUE_STUCK);
    assert_near(step_of(narrow, 5, UINT64_C(5) + UINT32_MAX).amount, 4.0 * UINT32_MAX, 0);
}

TEST(time_runs_between_midpoints_and_a_sudden_delay_is_not_trusted)
{
    const struct count quick = {0, 0, 0, 1, wide},
                       slow = {100, NS_PER_S, 1400 * NS_PER_MS, 1, wide};
    const struct count slow_again = {200, 2 * NS_PER_S, 2400 * NS_PER_MS, 1, wide};
    assert_int_equal(rate_step(&quick, &slow).status, VALUE_UNTIMED);
    assert_near(rate_step(&quick, &slow).amount, 400, 0);
    assert_int_equal(rate_step(&slow, &slow_again).status, VALUE_KNOWN);
    assert_near(rate_step(&slow, &slow_again).seconds, 1, 0);
    /* Half a millisecond is nothing in a second, and too much in a millisecond. */
    assert_int_equal(
        rate_step(&quick, &(struct count){100, NS_PER_S, NS_PER_S + NS_PER_MS / 2, 1, wide}).status,
        VALUE_KNOWN);
    assert_int_equal(
        rate_step(&quick, &(struct count){100, NS_PER_MS, NS_PER_MS * 3 / 2, 1, wide}).status,
        VALUE_UNTIMED);
    assert_int_equal(rate_step(&quick, &(struct count){100, NS_PER_S, NS_PER_S, 2, wide}).status,
                     VALUE_RESTARTED);
}

/* Wherever in their queries the two counts were read, a steady flow shows within a third. */
TEST(no_delays_make_a_known_rate_wrong_by_more_than_a_third)
{
    uint64_t seed = 11;
    int known = 0, untimed = 0;
    for (int round = 0; round < 100000; round++) {
        const uint64_t scale_ns = UINT64_C(1000) << random_below(&seed, 16);
        struct count counts[2];
        int64_t now_ns = 0;
        for (size_t i = 0; i < 2; i++) {
            const int64_t before_ns = now_ns + (int64_t)random_below(&seed, 4 * scale_ns);
            now_ns = before_ns + 1 + (int64_t)random_below(&seed, scale_ns);
            const int64_t read_ns = random_below(&seed, 2) ? before_ns : now_ns;
            counts[i] = (struct count){(uint64_t)read_ns, before_ns, now_ns, 1, wide};
        }
        const struct step step = rate_step(&counts[0], &counts[1]);
        untimed += step.status == VALUE_UNTIMED;
        if (step.status != VALUE_KNOWN || step.amount == 0)
            continue;
        assert_near(step.amount / step.seconds, 4e9, 0.336 * 4e9);
        known++;
    }
    assert_true(known > 10000 && untimed > 10000);
}

TEST(the_age_of_a_cached_count_is_no_delay)
{
    const struct counter_shape cached = {32, false, 1};
    const struct count earlier = {0, 0, 10 * NS_PER_MS, 1, cached},
                       later = {100, 15 * NS_PER_MS, 25 * NS_PER_MS, 1, cached};
    assert_int_equal(rate_step(&earlier, &later).status, VALUE_KNOWN);
}

/* One period of counts at 4 bytes a nanosecond, each as {before, moment of reading, after} in ms.
 */
static struct cell period_of(const double (*times)[3], size_t count)
{
    struct cell cell = {0};
    for (size_t i = 0; i < count; i++) {
        const struct reading reading = {.before_ns = (int64_t)(times[i][0] * 1e6),
                                        .after_ns = (int64_t)(times[i][2] * 1e6)};
        const struct datum datum = {.raw = (uint64_t)(times[i][1] * 1e6), .shape = wide};
        const struct step step = cell_advance(&cell.near, &reading, &datum);
        cell_add_step(&cell, 1, &step);
    }
    return cell;
}

TEST(a_period_of_several_steps_is_timed_by_its_two_ends)
{
    const double vague_start[][3] = {{0, 0, 5.5}, {6.5, 6.5, 6.6}, {7.5, 7.5, 7.6}};
    const double vague_end[][3] = {{0, 0, 0.1}, {1, 1, 1.1}, {2, 7.5, 7.5}};
    const double vague_middle[][3] = {{0, 0, 0.1}, {1, 1, 6.5}, {7.5, 7.5, 7.6}};
    assert_int_equal(period_of(vague_start, 3).status, VALUE_UNTIMED);
    assert_int_equal(period_of(vague_end, 3).status, VALUE_UNTIMED);
    assert_int_equal(period_of(vague_middle, 3).status, VALUE_KNOWN);
    assert_near(period_of(vague_middle, 3).value, 4e9, 1e4);
}

struct bench {
    struct monitor monitor;
    struct subject *subject;
    int64_t now_ns;
    bool partial;
};

/* One second later. A rate of 0 is a link that is down. */
static const struct row *feed(struct bench *bench, uint64_t gbits, uint64_t rx_bytes,
                              uint64_t tx_bytes)
{
    struct sample sample = {.wall_ns = bench->now_ns += NS_PER_S,
                            .baseline = !bench->subject,
                            .partial = bench->partial};
    if (!bench->subject)
        bench->subject = subject_new(SUBJECT_PORT, "a:1");
    struct reading *reading = sample_add_reading(&sample, bench->subject);
    reading->link =
        (struct link){.state = gbits ? LINK_UP : LINK_DOWN, .bits_per_s = gbits * 1000000000};
    reading->before_ns = reading->after_ns = bench->now_ns;
    sample_put_counter(&sample, METRIC_RX_BYTES, rx_bytes / 4, wide);
    sample_put_counter(&sample, METRIC_TX_BYTES, tx_bytes / 4, wide);
    monitor_apply(&bench->monitor, &sample);
    sample_free(&sample);
    return bench->monitor.rows.items[0];
}

static double value_of(const struct row *row, enum metric_id metric)
{
    double value = NAN;
    row_latest(row, metric, &value);
    return value;
}

static void finish(struct bench *bench)
{
    monitor_free(&bench->monitor);
    subject_release(bench->subject);
}

TEST(ifutil_takes_the_busier_direction_follows_the_link_and_is_not_clamped)
{
    struct bench bench = {0};
    assert_int_equal(row_status(feed(&bench, 400, 0, 0), METRIC_IFUTIL), VALUE_PENDING);
    assert_near(value_of(feed(&bench, 400, 1000, 25000000000), METRIC_IFUTIL), 50, 1e-9);
    assert_near(value_of(feed(&bench, 400, 60000001000, 25000000000), METRIC_IFUTIL), 120, 1e-9);
    /* It slowed at some time in this second: the old rate counts, so that there is no spike. */
    assert_near(value_of(feed(&bench, 100, 60000001000, 65000000000), METRIC_IFUTIL), 80, 1e-9);
    assert_near(value_of(feed(&bench, 100, 60000001000, 75000000000), METRIC_IFUTIL), 80, 1e-9);
    assert_near(value_of(feed(&bench, 0, 60000001000, 80000000000), METRIC_IFUTIL), 40, 1e-9);
    const struct row *row = feed(&bench, 0, 60000001000, 80000000000);
    assert_near(value_of(row, METRIC_IFUTIL), 0, 0);
    assert_near(row->cells[METRIC_IFUTIL]->peak, 120, 1e-9);
    assert_near(row->cells[METRIC_TX_BYTES]->total, 80000000000, 0);
    assert_int_equal(row->link_drops, 1);
    finish(&bench);
}

TEST(a_reset_is_not_hidden_by_a_counter_that_has_grown_back)
{
    struct bench bench = {0};
    feed(&bench, 400, 4000, 900000000000);
    const struct row *row = feed(&bench, 400, 8000, 400);
    assert_int_equal(row_status(row, METRIC_RX_BYTES), VALUE_RESET);
    assert_int_equal(row_status(row, METRIC_IFUTIL), VALUE_RESET);
    feed(&bench, 400, 900000000000, 900000000000);
    /* Too large to have been counted since: only the other one was cleared. */
    assert_near(value_of(feed(&bench, 400, 900000004000, 400), METRIC_RX_BYTES), 4000, 0);
    finish(&bench);
}

TEST(a_regrouped_period_is_the_mean_of_its_known_parts)
{
    struct bench bench = {0};
    feed(&bench, 8, 0, 400000000000);
    bench.partial = true;
    feed(&bench, 8, 0, 401000000000);
    feed(&bench, 8, 0, 0);
    bench.partial = false;
    const struct row *row = feed(&bench, 8, 0, 500000000);
    assert_near(value_of(row, METRIC_TX_BYTES), 750000000, 0);
    assert_near(value_of(row, METRIC_IFUTIL), 75, 1e-9);
    assert_near(row->seconds, 3, 0);
    finish(&bench);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_growth_is_exact_even_across_a_wrap),
        cmocka_unit_test(a_pma_counter_that_falls_was_reset),
        cmocka_unit_test(a_driver_counter_wraps_only_from_near_its_top),
        cmocka_unit_test(a_counter_at_its_maximum_is_stuck),
        cmocka_unit_test(time_runs_between_midpoints_and_a_sudden_delay_is_not_trusted),
        cmocka_unit_test(no_delays_make_a_known_rate_wrong_by_more_than_a_third),
        cmocka_unit_test(the_age_of_a_cached_count_is_no_delay),
        cmocka_unit_test(a_period_of_several_steps_is_timed_by_its_two_ends),
        cmocka_unit_test(ifutil_takes_the_busier_direction_follows_the_link_and_is_not_clamped),
        cmocka_unit_test(a_reset_is_not_hidden_by_a_counter_that_has_grown_back),
        cmocka_unit_test(a_regrouped_period_is_the_mean_of_its_known_parts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
