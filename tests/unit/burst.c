// SPDX-License-Identifier: GPL-2.0-or-later
/* Peaks and busy time, against simulated ports whose true traffic is known. */
#include "model/burst.h"

#include "base/clock.h"
#include "unit/unit.h"

#define LINK_BITS UINT64_C(400000000000)

/* Times are in microseconds. */
struct port {
    double percent;
    int64_t on, period; /* it sends for the first `on` of each period; 0 for always */
    int64_t refresh;    /* its counter is renewed only this often */
};

struct reader {
    int64_t pace, latency;
    int64_t late; /* one read in 20 is held up by as much as this, before or after the count */
};

struct bench {
    struct port port;
    struct reader reader;
    struct burst burst;
    uint64_t seed;
    int64_t now;
    double naive_peak;
    struct burst_point last;
};

static uint64_t bytes_at(const struct port *port, int64_t time)
{
    if (port->refresh)
        time -= time % port->refresh;
    if (port->period)
        time = time / port->period * port->on +
               (time % port->period < port->on ? time % port->period : port->on);
    return (uint64_t)((double)time * port->percent * 500);
}

static int64_t delay(struct bench *bench)
{
    const struct reader *reader = &bench->reader;
    const int64_t most = reader->late && !random_below(&bench->seed, 40) ? reader->late : 0;
    return (int64_t)random_below(&bench->seed, (uint64_t)(reader->latency + most + 1));
}

static struct burst_result run_second(struct bench *bench)
{
    for (const int64_t end = bench->now + 1000000; bench->now < end;) {
        const int64_t before = bench->now, counted = before + delay(bench),
                      after = counted + delay(bench);
        const struct count count = {bytes_at(&bench->port, counted), before * NS_PER_US,
                                    after * NS_PER_US, 1, (struct counter_shape){64, true, 1}};
        struct burst_point point = {count, count};
        point.rx.raw = 0;
        burst_add(&bench->burst, &point, LINK_BITS);
        if (bench->last.tx.epoch)
            bench->naive_peak =
                fmax(bench->naive_peak, (double)(count.raw - bench->last.tx.raw) * 2 /
                                            (double)(count.after_ns - bench->last.tx.after_ns));
        bench->last = point;
        bench->now = (after / bench->reader.pace + 1) * bench->reader.pace;
    }
    return burst_take(&bench->burst);
}

static const struct reader readers[] = {
    {1000, 20, 0}, {1000, 300, 0}, {1000, 300, 4000}, {1000, 2500, 0}, {5000, 100, 0}};

TEST(line_rate_for_20_ms_in_200)
{
    for (size_t i = 0; i < sizeof(readers) / sizeof(*readers); i++) {
        struct bench bench = {{100, 20000, 200000, 0}, readers[i], .seed = i, .now = 77700};
        for (int second = 0; second < 5; second++) {
            const struct burst_result result = run_second(&bench);
            assert_true(result.known);
            assert_near(result.peak_percent, 95, 5.001);
            assert_near(result.busy_percent, 10, 2.5);
        }
    }
}

TEST(late_wake_ups_fake_no_peak_though_plain_division_does)
{
    struct bench bench = {{.percent = 50}, {1000, 300, 8000}, .seed = 1};
    for (int second = 0; second < 20; second++) {
        const struct burst_result result = run_second(&bench);
        assert_near(result.peak_percent, 49.5, 0.501);
        assert_true(result.busy_percent == 0);
    }
    assert_true(bench.naive_peak > 94);
}

TEST(the_peak_never_passes_the_truth_and_only_a_port_above_90_is_busy)
{
    uint64_t seed = 7;
    for (int round = 0; round < 300; round++) {
        struct bench bench = {.port.percent = (double)(1 + random_below(&seed, 85)),
                              .reader = readers[random_below(&seed, 5)],
                              .seed = seed};
        if (round % 2) {
            bench.port.period = 10000 + (int64_t)random_below(&seed, 200000);
            bench.port.on = (int64_t)random_below(&seed, (uint64_t)bench.port.period);
        }
        const struct burst_result result = run_second(&bench);
        assert_true(result.peak_percent <= bench.port.percent + 0.001);
        assert_true(result.busy_percent == 0);
    }
}

/* A stretch that a late read leaves open at an interval's end counts in the next. */
TEST(a_full_port_stays_busy_through_late_reads)
{
    struct bench bench = {{.percent = 100}, {1000, 300, 8000}, .seed = 3};
    for (int second = 0; second < 10; second++)
        assert_near(run_second(&bench).busy_percent, 100, 5);
}

TEST(an_interval_does_not_inherit_the_last_ones_peak)
{
    struct bench bench = {{100, 990000, 2000000, 0}, readers[0], .seed = 1};
    assert_near(run_second(&bench).peak_percent, 100, 1);
    const struct burst_result quiet = run_second(&bench);
    assert_true(quiet.known && quiet.peak_percent == 0 && quiet.busy_percent == 0);
}

TEST(a_slow_device_gives_the_pace_that_was_reached)
{
    struct bench quick = {{.percent = 50}, readers[0], .seed = 1},
                 slow = {{.percent = 50}, {1000, 10000, 0}, .seed = 1};
    assert_near(run_second(&quick).pace_seconds, 0.001, 0.00001);
    assert_near(run_second(&slow).pace_seconds, 0.0105, 0.001);
}

TEST(a_counter_that_the_adapter_renews_seldom_fakes_no_peak)
{
    struct bench bench = {{.percent = 50, .refresh = 250000}, readers[0], .seed = 1, .now = 9000};
    for (int second = 0; second < 3; second++) {
        const struct burst_result result = run_second(&bench);
        assert_near(result.peak_percent, 50, 0.5);
        assert_near(result.pace_seconds, 0.25, 0.01);
    }
}

TEST(a_reset_or_a_new_source_is_no_peak_and_no_link_rate_is_no_result)
{
    struct bench bench = {{.percent = 50}, readers[0], .seed = 1};
    run_second(&bench);
    struct burst_point other = bench.last;
    other.tx.raw *= 1000;
    other.rx.epoch = other.tx.epoch = 2;
    other.rx.before_ns = other.tx.before_ns = other.rx.after_ns = other.tx.after_ns += 1000;
    burst_add(&bench.burst, &other, LINK_BITS);
    assert_near(run_second(&bench).peak_percent, 50, 0.5);
    bench.port.percent = 20;
    assert_near(run_second(&bench).peak_percent, 20, 0.5);
    burst_add(&bench.burst, &bench.last, 0);
    burst_add(&bench.burst, &other, 0);
    assert_false(burst_take(&bench.burst).known);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(line_rate_for_20_ms_in_200),
        cmocka_unit_test(late_wake_ups_fake_no_peak_though_plain_division_does),
        cmocka_unit_test(the_peak_never_passes_the_truth_and_only_a_port_above_90_is_busy),
        cmocka_unit_test(a_full_port_stays_busy_through_late_reads),
        cmocka_unit_test(an_interval_does_not_inherit_the_last_ones_peak),
        cmocka_unit_test(a_slow_device_gives_the_pace_that_was_reached),
        cmocka_unit_test(a_counter_that_the_adapter_renews_seldom_fakes_no_peak),
        cmocka_unit_test(a_reset_or_a_new_source_is_no_peak_and_no_link_rate_is_no_result),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
