// SPDX-License-Identifier: GPL-2.0-or-later
/* Fields for programs, and what Prometheus is told. */
#include "output/csv.h"
#include "output/field.h"
#include "output/prometheus.h"
#include "unit/unit.h"

#include <string.h>

TEST(numbers_are_short_and_keep_nine_digits)
{
    char text[NUMBER_TEXT_SIZE];
    uint64_t seed = 4;
    assert_string_equal(field_number(text, 0), "0");
    assert_string_equal(field_number(text, 100), "100");
    assert_string_equal(field_number(text, 0.5), "0.5");
    assert_string_equal(field_number(text, 25e9), "25000000000");
    assert_string_equal(field_number(text, 1.0 / 3600), "0.000277778");
    assert_string_equal(field_number(text, 0x1p64), "18446744073709551616");
    for (int i = 0; i < 10000; i++) {
        const double value = (double)random_next(&seed) / pow(10, (double)random_below(&seed, 24));
        assert_near(strtod(field_number(text, value), NULL), value, fmax(value * 6e-9, 6e-10));
    }
}

TEST(csv_text_stays_one_field_and_no_formula)
{
    static const char *const cases[][2] = {
        {"mlx5_0:1", "mlx5_0:1"},
        {"", ""},
        {"a,b", "\"a,b\""},
        {"a\r\nb", "\"a\r\nb\""},
        {"say \"hi\"", "\"say \"\"hi\"\"\""},
        {"=1+1", "'=1+1"},
        {" +1", "' +1"},
        {"-1", "'-1"},
        {"@SUM(1,2)", "\"'@SUM(1,2)\""},
        {"a;=1", "\"a;=1\""},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct buffer out = {0};
        csv_add_text(&out, cases[i][0]);
        assert_string_equal(buffer_text(&out), cases[i][1]);
        buffer_free(&out);
    }
}

static void assert_exposed(const struct session *session, const char *line, bool expected)
{
    struct columns columns = {0};
    struct buffer out = {0};
    prometheus_default_columns(&columns);
    prometheus_add(session, &session->monitor.rows, &columns, &out);
    if ((strstr(out.data, line) != NULL) != expected)
        fail_msg("%s %s in:\n%s", expected ? "no" : "found", line, out.data);
    buffer_free(&out);
}

static void read_link(struct session *session)
{
    const struct counter_shape shape = {16, true, 1};
    struct subject *subject = subject_new(SUBJECT_LINK, "leaf01:3");
    struct sample sample = {0};
    sample_add_reading(&sample, subject)->link.state = LINK_UP;
    sample_put_counter(&sample, METRIC_SYMBOL_ERRORS, 3, shape);
    sample_put_datum(
        &sample,
        (struct datum){.raw = 40, .metric = METRIC_SYMBOL_ERRORS, .shape = shape, .is_far = true});
    sample_put_counter(&sample, METRIC_TX_PAUSE_0 + 3, 9, shape);
    session->schedule.interval_ns = 5 * NS_PER_S;
    monitor_apply(&session->monitor, &sample);
    sample_free(&sample);
    subject_release(subject);
}

TEST(ends_and_priorities_are_series_of_their_own)
{
    struct session session = {0};
    read_link(&session);
    assert_exposed(&session, "ibtop_symbol_errors_total{port=\"leaf01:3\",end=\"near\"} 3\n", true);
    assert_exposed(&session, "ibtop_symbol_errors_total{port=\"leaf01:3\",end=\"far\"} 40\n", true);
    assert_exposed(&session,
                   "ibtop_tx_pause_by_priority_total{port=\"leaf01:3\",priority=\"3\"} 9\n", true);
    monitor_free(&session.monitor);
}

TEST(a_port_that_stops_answering_is_not_served_as_idle)
{
    struct session session = {0};
    read_link(&session);
    monitor_apply(&session.monitor, &(struct sample){0});
    assert_exposed(&session, "ibtop_symbol_errors_total", true);
    monitor_apply(&session.monitor, &(struct sample){0});
    assert_exposed(&session, "ibtop_symbol_errors_total", false);
    assert_exposed(&session, "ibtop_link_up", false);
    monitor_free(&session.monitor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_short_and_keep_nine_digits),
        cmocka_unit_test(csv_text_stays_one_field_and_no_formula),
        cmocka_unit_test(ends_and_priorities_are_series_of_their_own),
        cmocka_unit_test(a_port_that_stops_answering_is_not_served_as_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
