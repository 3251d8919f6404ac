// SPDX-License-Identifier: GPL-2.0-or-later
/* Rules as people type them, and when they fire and resolve. */
#include "base/clock.h"
#include "base/text.h"
#include "model/alarm.h"
#include "model/metric_key.h"
#include "unit/unit.h"

#include <string.h>

static struct rule parsed(const char *text)
{
    struct rule rule;
    struct error error;
    if (!rule_parse(&rule, text, &error))
        fail_msg("%s", error.text);
    return rule;
}

TEST(rules_have_their_threshold_in_base_units)
{
    static const struct {
        const char *text;
        enum metric_id metric;
        double threshold, seconds;
    } cases[] = {
        {"ifutil > 80 for 30s", METRIC_IFUTIL, 80, 30},
        {"  %IFUTIL>=80.5%\tFOR 1 m ", METRIC_IFUTIL, 80.5, 60},
        {"ifutil_percent < 1 on mlx5_0 for 1h30m", METRIC_IFUTIL, 1, 5400},
        {"symbol_errors > 0", METRIC_SYMBOL_ERRORS, 0, 0},
        {"symbol_errors > 2/s", METRIC_SYMBOL_ERRORS, 2, 0},
        {"gpu_temp > 80C for 5m", METRIC_GPU_TEMP, 80, 300},
        {"gpu_power <= 0", METRIC_GPU_POWER, 0, 0},
        {"gpu_memory > 70 GiB", METRIC_GPU_MEMORY, 70.0 * (1 << 30), 0},
        {"tx_bytes > 1e9", METRIC_TX_BYTES, 1e9, 0},
        {"tx_bytes_per_s > 10MB/s", METRIC_TX_BYTES, 10 << 20, 0},
        {"tx_bytes > 100Gb/s", METRIC_TX_BYTES, 12.5e9, 0},
        {"rxMB/s > 100", METRIC_RX_BYTES, 100 << 20, 0},
        {"rxGbit/s > 8", METRIC_RX_BYTES, 1e9, 0},
        {"rxMB/s > 1GB", METRIC_RX_BYTES, 1 << 30, 0},
        {"link_rate < 400G", METRIC_LINK_RATE, 400e9, 0},
        {"link_rate != 400 gbit", METRIC_LINK_RATE, 400e9, 0},
        {"linkGb/s < 400", METRIC_LINK_RATE, 400e9, 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        const struct rule rule = parsed(cases[i].text);
        assert_int_equal(rule.metric, cases[i].metric);
        assert_near(rule.threshold, cases[i].threshold, 0);
        assert_near(clock_seconds(rule.duration_ns), cases[i].seconds, 0);
    }
}

TEST(a_mistyped_rule_gets_its_cause)
{
    static const char *const cases[][2] = {
        {"ifutl > 80", "did you mean 'ifutil'"},
        {"ifutil", "in quotes"},
        {"> 80", "in quotes"},
        {"ifutil => 80", "not one of"},
        {"ifutil >", "one value"},
        {"ifutil > high", "not a number"},
        {"ifutil > nan", "not a number"},
        {"ifutil > -1", "not a number"},
        {"ifutil > 80,5", "not a number"},
        {"ifutil > 80 30s", "side by side"},
        {"ifutil > 80 fro 30s", "one value"},
        {"ifutil > 80MB", "no unit of ifutil"},
        {"ifutil > 80 for", "needs a time"},
        {"ifutil > 80 for 1s for 2s", "twice"},
        {"ifutil > 80 on a,b", "one name or pattern"},
        {"ifutil > 80 and state == up", "one comparison"},
        {"tx_bytes > 10G", "no unit"},
        {"tx_bytes > 10gb", "no unit"},
        {"link_rate < 400", "400Gbit"},
        {"state > up", "== or !="},
        {"state != upp", "no state"},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct rule rule;
        struct error error;
        assert_false(rule_parse(&rule, cases[i][0], &error));
        if (!strstr(error.text, cases[i][1]) || !error.usage)
            fail_msg("%s", error.text);
    }
}

TEST(every_metric_has_a_key_of_its_own_and_takes_a_rule)
{
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        char key[METRIC_KEY_SIZE], text[RULE_LENGTH_MAX];
        enum metric_id found = METRIC_COUNT;
        const char *value = metrics[metric].kind == KIND_TEXT ? "up" : "0";
        assert_in_range(strlen(metrics[metric].name), 1, METRIC_KEY_SIZE - sizeof("_bits_per_s"));
        assert_true(metric_from_key(metric_key(key, metric), &found));
        assert_int_equal(found, metric);
        assert_int_equal(parsed(text_format(text, sizeof(text), "%s != %s", key, value)).metric,
                         metric);
        text_format(text, sizeof(text), "%s != %s", metrics[metric].name, value);
        assert_int_equal(parsed(text).metric, metric);
    }
}

/*
 * Plays `script`, a character for each sample 5 s apart, and gives F, R or '.' for each. H and L
 * are a high and a low value, '?' an unknown one, '-' a row that wasn't read, '_' a row read
 * without this metric, and '|' a baseline.
 */
static void assert_events(const char *text, const char *script, const char *expected)
{
    const int64_t step_ns = 5 * NS_PER_S - NS_PER_MS; /* a little early, as real ticks can be */
    struct alarm alarm = {.rule = parsed(text)};
    const enum metric_id metric = alarm.rule.metric;
    struct subject *subject = subject_new(
        metric_suits(metric, SUBJECT_GPU) ? SUBJECT_GPU : SUBJECT_PORT, "gpu7/mlx5_0:1");
    struct monitor monitor = {0};
    struct alarm_events events = {0};
    char seen[64] = "";
    uint64_t count = 0;
    subject_set(subject, FACT_HOST, "gpu7");
    subject_set(subject, FACT_DEVICE, "mlx5_0");
    for (size_t i = 0; script[i]; i++) {
        const char what = script[i];
        struct sample sample = {.wall_ns = (int64_t)(i + 1) * step_ns, .baseline = what == '|'};
        count += what == 'H' ? 1000 : 0;
        if (what != '-') {
            struct reading *reading = sample_add_reading(&sample, subject);
            reading->before_ns = reading->after_ns = sample.wall_ns;
            reading->link.state = what == 'H' ? LINK_DOWN : what == '?' ? LINK_UNKNOWN : LINK_UP;
        }
        if (what == '?')
            sample_put_unknown(&sample, metric, VALUE_UNREADABLE);
        else if (strchr("HL|", what) && metrics[metric].kind == KIND_COUNTER)
            sample_put_counter(&sample, metric, count, (struct counter_shape){64, true, 1});
        else if (strchr("HL|", what) && metrics[metric].kind == KIND_GAUGE)
            sample_put_gauge(&sample, metric, what == 'H' ? 90 : 10);
        monitor_apply(&monitor, &sample);
        events.count = 0;
        alarm_update(&alarm, &monitor, &events);
        seen[i] = ".RF"[events.count ? 1 + events.items[0].firing : 0];
        sample_free(&sample);
    }
    assert_string_equal(seen, expected);
    VECTOR_FREE(&events);
    alarm_free(&alarm);
    monitor_free(&monitor);
    subject_release(subject);
}

TEST(an_alert_fires_once_and_resolves_once)
{
    assert_events("symbol_errors > 0", "|LHHHLLHL", "..F..R.FR");
    assert_events("state != up", "|HHLL", ".F.R.");
    assert_events("state != ACTIVE", "|HHLL", ".F.R.");
    assert_events("gpu_temp >= 90", "|HL", ".FR");
    assert_events("gpu_temp > 90", "|HL", "...");
    assert_events("gpu_temp <= 10", "|HL", "FRF");
}

TEST(a_rate_covers_its_interval_and_a_level_does_not)
{
    assert_events("tx_bytes > 1 for 30s", "|HHHHHHHL", "......F.R");
    assert_events("tx_bytes > 1 for 30s", "|HHHHHLHHHHH", "............");
    assert_events("gpu_temp > 80 for 30s", "|HHHHHHHL", ".......FR");
    assert_events("state == down for 5s", "|HLHH", "....F");
    assert_events("state == down for 100ms", "|HLHH", "....F");
}

TEST(an_unknown_value_neither_fires_nor_resolves)
{
    assert_events("tx_bytes < 1", "|H??H", ".....");
    assert_events("gpu_power <= 0", "|?-?", "....");
    assert_events("gpu_temp > 80", "|H?-HL", ".F...R");
    assert_events("state != up", "|?H?L", "..F.R");
    assert_events("gpu_temp > 80 for 10s", "|H????HH", ".......F");
}

TEST(a_metric_that_is_read_seldom_is_judged_when_it_is_read)
{
    assert_events("symbol_errors > 0 for 30s", "|__H__H__L", "......F..R");
    assert_events("gpu_temp > 80 for 10s", "|H___L", "......");
}

TEST(a_gap_starts_the_wait_again_and_resolves_nothing)
{
    assert_events("tx_bytes > 1 for 15s", "|HH|HHH", "......F");
    assert_events("tx_bytes > 1", "|H|HL", ".F..R");
}

TEST(a_silent_host_resolves_when_its_ports_take_its_place)
{
    struct alarm alarm = {.rule = parsed("state != up")};
    struct subject *host = subject_new(SUBJECT_PORT, "gpu7");
    struct monitor monitor = {0};
    struct alarm_events events = {0};
    subject_set(host, FACT_HOST, "gpu7");
    for (int i = 0; i < 3; i++) {
        struct sample sample = {0};
        sample_add_reading(&sample, host)->link.state = i ? LINK_UNKNOWN : LINK_SILENT;
        monitor_apply(&monitor, &sample);
        alarm_update(&alarm, &monitor, &events);
        sample_free(&sample);
    }
    assert_true(events.count == 2 && events.items[0].firing && !events.items[1].firing);
    VECTOR_FREE(&events);
    alarm_free(&alarm);
    monitor_free(&monitor);
    subject_release(host);
}

TEST(a_rule_can_be_for_some_rows)
{
    static const char *const patterns[] = {"gpu7/mlx5_0:1", "mlx5_0:1", "mlx5_[0-3]", "gpu*"};
    for (size_t i = 0; i < LENGTH(patterns); i++) {
        char text[RULE_LENGTH_MAX];
        assert_events(text_format(text, sizeof(text), "state != up on %s", patterns[i]), "|H",
                      ".F");
    }
    assert_events("state != up on mlx5_1", "|H", "..");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rules_have_their_threshold_in_base_units),
        cmocka_unit_test(a_mistyped_rule_gets_its_cause),
        cmocka_unit_test(every_metric_has_a_key_of_its_own_and_takes_a_rule),
        cmocka_unit_test(an_alert_fires_once_and_resolves_once),
        cmocka_unit_test(a_rate_covers_its_interval_and_a_level_does_not),
        cmocka_unit_test(an_unknown_value_neither_fires_nor_resolves),
        cmocka_unit_test(a_metric_that_is_read_seldom_is_judged_when_it_is_read),
        cmocka_unit_test(a_gap_starts_the_wait_again_and_resolves_nothing),
        cmocka_unit_test(a_silent_host_resolves_when_its_ports_take_its_place),
        cmocka_unit_test(a_rule_can_be_for_some_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
