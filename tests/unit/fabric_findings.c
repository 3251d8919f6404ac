// SPDX-License-Identifier: GPL-2.0-or-later
/* The fabric's rules, on 4 leaves with 4 hosts and 4 uplinks each. */
#include "unit/unit.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/finding.h"

#include <string.h>

enum {
    LEAVES = 4,
    EACH = 4,
    INTERVAL_S = 5
};

struct test_link {
    struct subject *subject;
    enum link_state state;
    uint32_t lanes;
    double percent;
    uint64_t bytes, errors[METRIC_COUNT];
};

/* A leaf's hosts, then its uplinks. One without a state isn't there. */
static struct test_link links[LEAVES][2 * EACH];
static struct monitor monitor;
static struct findings findings;

static struct subject *new_subject(size_t leaf, size_t port)
{
    char node[16], peer[16], text[32];
    const bool is_uplink = port >= EACH;
    text_format(node, sizeof(node), is_uplink ? "leaf%zu" : "gpu%zu%zu", leaf, port);
    text_format(peer, sizeof(peer), is_uplink ? "spine" : "leaf%zu", leaf);
    struct subject *subject = subject_new(
        SUBJECT_LINK, text_format(text, sizeof(text), "%s:%zu", node, is_uplink ? port : 1));
    subject_set(subject, FACT_NODE, node);
    subject_set(subject, FACT_NODE_KIND, is_uplink ? "switch" : "adapter");
    subject_set(subject, FACT_PEER_NODE, peer);
    subject_set(subject, FACT_PEER_KIND, "switch");
    subject_set(subject, FACT_PEER_PORT, "9");
    subject_set(subject, FACT_BEST_RATE, "600.0");
    return subject;
}

static int set_up(void **state)
{
    (void)state;
    monitor = (struct monitor){0};
    for (size_t leaf = 0; leaf < LEAVES; leaf++)
        for (size_t port = 0; port < 2 * EACH; port++)
            links[leaf][port] = (struct test_link){
                .subject = new_subject(leaf, port), .state = LINK_UP, .lanes = 4, .percent = 20};
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    for (size_t leaf = 0; leaf < LEAVES; leaf++)
        for (size_t port = 0; port < 2 * EACH; port++)
            subject_release(links[leaf][port].subject);
    monitor_free(&monitor);
    VECTOR_FREE(&findings);
    return 0;
}

static void add_link(struct test_link *link, struct sample *sample)
{
    const struct counter_shape shape = {.bits = 64, .scale = 1};
    const bool has_rate = link->state != LINK_DOWN && link->state != LINK_GONE;
    struct reading *reading = sample_add_reading(sample, link->subject);
    reading->before_ns = reading->after_ns = sample->wall_ns;
    reading->link = (struct link){.state = link->state, .speed = SPEED_EDR, .lanes = link->lanes};
    reading->link.bits_per_s = has_rate ? link_data_rate(SPEED_EDR, link->lanes) : 0;
    link->bytes += (uint64_t)(link->percent * (double)reading->link.bits_per_s / 800 * INTERVAL_S);
    sample_put_counter(sample, METRIC_RX_BYTES, 0, shape);
    sample_put_counter(sample, METRIC_TX_BYTES, link->bytes, shape);
    for (enum metric_id metric = METRIC_SYMBOL_ERRORS; metric <= METRIC_VL15_DROPPED; metric++)
        sample_put_counter(sample, metric, link->errors[metric], shape);
}

static void run(int periods)
{
    while (periods--) {
        struct sample sample = {.wall_ns = monitor.wall_ns + INTERVAL_S * NS_PER_S,
                                .baseline = !monitor.period};
        for (size_t leaf = 0; leaf < LEAVES; leaf++)
            for (size_t port = 0; port < 2 * EACH; port++)
                if (links[leaf][port].state)
                    add_link(&links[leaf][port], &sample);
        monitor_apply(&monitor, &sample);
        sample_free(&sample);
    }
    findings_collect(&monitor, &findings);
}

static void assert_none(void)
{
    if (findings.count)
        fail_msg("unexpected: %s", findings.items[0].text);
}

static void assert_only(const char *rule, const char *start)
{
    assert_int_equal(findings.count, 1);
    assert_string_equal(findings.items[0].rule, rule);
    if (!text_starts_with(findings.items[0].text, start))
        fail_msg("'%s' doesn't start with '%s'", findings.items[0].text, start);
}

TEST(a_healthy_fabric_has_none)
{
    links[0][0].errors[METRIC_SYMBOL_ERRORS] = 500;
    run(2);
    assert_none();
    for (size_t port = 0; port < 2 * EACH; port++)
        links[0][port].percent = 97;
    links[1][0].percent = 99;
    links[1][1].errors[METRIC_SWITCH_RELAY_ERRORS] = 9;
    run(10);
    assert_none();
}

TEST(a_link_slower_than_its_like_is_degraded)
{
    links[2][1].lanes = 1;
    run(1);
    assert_only("degraded_link", "gpu21:1 (to leaf2:9) is degraded: it runs at 25G EDR 1X, and its "
                                 "like at 100G EDR.");
}

TEST(slower_hardware_is_not_degraded)
{
    links[2][1].lanes = 2;
    subject_set(links[2][1].subject, FACT_BEST_RATE, "50.0");
    for (size_t port = 0; port < EACH; port++)
        links[3][port].lanes = 2;
    links[0][0].lanes = 8;
    run(2);
    assert_none();
}

TEST(a_link_that_was_faster_is_degraded)
{
    links[0][EACH].lanes = 8;
    run(2);
    links[0][EACH].lanes = 4;
    run(1);
    assert_only("degraded_link", "leaf0:4 (to spine:9) is degraded: it runs at 100G EDR, and "
                                 "earlier it ran at 200G.");
}

TEST(errors_count_for_a_minute_after_they_rise)
{
    run(1);
    links[1][2].errors[METRIC_SYMBOL_ERRORS] = 3;
    run(1);
    assert_only("rising_errors", "gpu12:1 (to leaf1:9) has rising errors: symbol_errors +3 ");
    assert_int_equal(findings.items[0].severity, SEVERITY_WARNING);
    links[1][2].errors[METRIC_RCV_ERRORS] = 1;
    run(12);
    assert_only("rising_errors", "gpu12:1 (to leaf1:9) has rising errors: rcv_errors +1 ");
    assert_int_equal(findings.items[0].severity, SEVERITY_FAULT);
    run(1);
    assert_none();
}

TEST(a_link_that_went_away_is_named_until_it_has_been_back_a_while)
{
    run(1);
    links[1][EACH].state = LINK_DOWN;
    run(100);
    assert_only("link_gone", "leaf1:4 (to spine:9) went away");
    links[1][EACH].state = LINK_INIT;
    run(1);
    assert_only("link_inactive", "leaf1:4");
    links[1][EACH].state = LINK_UP;
    run(12);
    assert_only("link_flapped", "leaf1:4");
    run(1);
    assert_none();
}

TEST(zeroing_dismisses_a_link_that_is_gone_but_not_a_silent_one)
{
    run(1);
    links[0][0].state = LINK_GONE;
    links[0][1].state = LINK_SILENT;
    run(1);
    assert_int_equal(findings.count, 2);
    monitor_zero(&monitor);
    run(1);
    assert_only("silent_node", "gpu01:1 (to leaf0:9) is silent");
}

TEST(one_full_uplink_among_idle_ones_is_uneven)
{
    links[1][EACH + 1].percent = 79;
    links[2][EACH].percent = links[2][EACH + 1].percent = links[3][EACH + 3].percent = 90;
    run(2);
    assert_only("uneven_uplinks", "leaf3:7 (to spine:9) is 90% full while the switch's other 3 "
                                  "uplinks average 20%");
}

TEST(a_leaf_short_of_an_uplink_is_uneven)
{
    links[1][EACH].state = LINK_UNKNOWN;
    run(1);
    assert_only("few_uplinks", "leaf1 has 3 uplinks, and switches with as many hosts have 4");
}

TEST(a_smaller_leaf_may_have_fewer_uplinks)
{
    links[1][EACH].state = links[1][0].state = LINK_UNKNOWN;
    run(1);
    assert_none();
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(a_healthy_fabric_has_none),
        CASE(a_link_slower_than_its_like_is_degraded),
        CASE(slower_hardware_is_not_degraded),
        CASE(a_link_that_was_faster_is_degraded),
        CASE(errors_count_for_a_minute_after_they_rise),
        CASE(a_link_that_went_away_is_named_until_it_has_been_back_a_while),
        CASE(zeroing_dismisses_a_link_that_is_gone_but_not_a_silent_one),
        CASE(one_full_uplink_among_idle_ones_is_uneven),
        CASE(a_leaf_short_of_an_uplink_is_uneven),
        CASE(a_smaller_leaf_may_have_fewer_uplinks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
