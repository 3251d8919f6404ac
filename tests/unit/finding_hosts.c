// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/unit.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/finding.h"

#include <string.h>

enum {
    HOSTS = 6,
    RAILS = 2
};

/* A zeroed one is up at 400 Gb/s, and carries half of that. */
struct port {
    double less; /* the share of that which it lacks */
    enum link_state state;
    uint64_t gbits;
    const char *skew;
};

typedef struct port cluster[HOSTS][RAILS];

static void add_port(struct sample *sample, size_t host, size_t rail, const struct port *port,
                     int64_t second, double short_seconds)
{
    char name[16];
    struct subject *subject =
        subject_new(SUBJECT_PORT, text_format(name, sizeof(name), "h%zu/r%zu:1", host, rail));
    subject_set(subject, FACT_HOST, text_format(name, sizeof(name), "h%zu", host));
    subject_set(subject, FACT_DEVICE, "r");
    subject_set(subject, FACT_CLOCK_SKEW, port->skew);
    struct reading *reading = sample_add_reading(sample, subject);
    reading->link = (struct link){.state = port->state ? port->state : LINK_UP};
    reading->before_ns = reading->after_ns = (second + 1) * NS_PER_S;
    const uint64_t bytes = (uint64_t)(25e9 * ((double)second - port->less * short_seconds));
    if (!port->state) {
        reading->link.bits_per_s = (port->gbits ? port->gbits : 400) * 1000000000;
        sample_put_counter(sample, METRIC_RX_BYTES, bytes, (struct counter_shape){64, true, 1});
        sample_put_counter(sample, METRIC_TX_BYTES, bytes, (struct counter_shape){64, true, 1});
    }
    sample_put_problem(sample, port->state == LINK_SILENT ? "unreachable" : "");
    subject_release(subject);
}

/* Ten seconds, in the last `lasting` of which the ports carry less. */
static void assert_findings(cluster ports, int64_t lasting, const char *expected)
{
    struct monitor monitor = {0};
    struct findings findings = {0};
    struct buffer text = {0};
    for (int64_t second = 0; second <= 10; second++) {
        struct sample sample = {.baseline = !second};
        for (size_t i = 0; i < (size_t)HOSTS * RAILS; i++)
            add_port(&sample, i / RAILS, i % RAILS, &ports[i / RAILS][i % RAILS], second,
                     fmax(0, (double)(second - 10 + lasting)));
        monitor_apply(&monitor, &sample);
        sample_free(&sample);
    }
    findings_of_hosts(&monitor, &findings);
    VECTOR_EACH (finding, &findings)
        buffer_format(&text, "%s: %.*s|", finding->rule, (int)strcspn(finding->text, "."),
                      finding->text);
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
    VECTOR_FREE(&findings);
    monitor_free(&monitor);
}

TEST(a_straggler_is_named_with_its_weakest_port)
{
    assert_findings((cluster){[2] = {{.less = 0.2}, {.less = 0.6}}}, 4,
                    "straggler: h2 moves 60% of what most hosts do, least on h2/r1:1|");
    assert_findings((cluster){[2] = {{.less = 0.25}, {.less = 0.25}}}, 10, "");
    assert_findings((cluster){[2] = {{.less = 1}, {.less = 1}}}, 4,
                    "idle_host: h2 is idle while most hosts are busy|");
}

TEST(one_interval_behind_may_be_only_the_phase)
{
    assert_findings((cluster){[2] = {{.less = 0.9}, {.less = 0.9}}}, 1, "");
}

TEST(hosts_with_different_or_little_work_are_not_compared)
{
    cluster ports = {0};
    for (size_t i = 0; i < HOSTS; i++)
        ports[i][0].less = ports[i][1].less = 0.18 * (double)i;
    assert_findings(ports, 10, "");
    for (size_t i = 0; i < HOSTS; i++)
        ports[i][0].less = ports[i][1].less = i ? 0.95 : 0.99;
    assert_findings(ports, 10, "");
}

TEST(a_silent_host_is_one_finding_and_no_straggler)
{
    assert_findings((cluster){[4] = {{.state = LINK_SILENT}, {.state = LINK_SILENT}}}, 10,
                    "silent_host: h4 is silent: unreachable|");
    assert_findings((cluster){[4] = {{.skew = "-3m"}, {.skew = "-3m"}}}, 10,
                    "clock_skew: h4's clock is 3m behind|");
}

TEST(a_rail_is_judged_by_the_same_rail_elsewhere)
{
    cluster ports = {[1] = {{.gbits = 200}, {.gbits = 200}}};
    assert_findings(ports, 10,
                    "slow_rail: h1/r0:1 runs at 200 Gb/s, and at 400 Gb/s on 5 other hosts|"
                    "slow_rail: h1/r1:1 runs at 200 Gb/s, and at 400 Gb/s on 5 other hosts|");
    assert_findings((cluster){[1][1].gbits = 200}, 10,
                    "slow_rail: h1/r1:1 runs at 200 Gb/s, and at 400 Gb/s on 5 other hosts|");
    for (size_t i = 0; i < HOSTS; i++) {
        ports[i][0] = (struct port){.gbits = i % 2 ? 200 : 400};
        ports[i][1] = (struct port){.state = LINK_DOWN};
    }
    assert_findings(ports, 10, "");
    assert_findings((cluster){[3][1].state = LINK_DOWN}, 10,
                    "missing_rail: h3/r1:1 is down, and up on 5 other hosts|"
                    "straggler: h3 moves 50% of what most hosts do, least on h3/r0:1|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_straggler_is_named_with_its_weakest_port),
        cmocka_unit_test(one_interval_behind_may_be_only_the_phase),
        cmocka_unit_test(hosts_with_different_or_little_work_are_not_compared),
        cmocka_unit_test(a_silent_host_is_one_finding_and_no_straggler),
        cmocka_unit_test(a_rail_is_judged_by_the_same_rail_elsewhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
