// SPDX-License-Identifier: GPL-2.0-or-later
/* Sweeps of a modelled fabric, judged by what reaches the monitor. */
#include "unit/fabric_model.h"
#include "unit/unit.h"

#include "base/text.h"
#include "model/monitor.h"

#include <string.h>

enum {
    INTERVAL_S = 5,
    TIMEOUT_MS = 500
};
#define TRAFFIC GROUP_BIT(GROUP_TRAFFIC)
#define EVERYTHING (TRAFFIC | GROUP_BIT(GROUP_ERRORS) | GROUP_BIT(GROUP_CONGESTION))

static struct model *model;
static struct subnet subnet;
static struct monitor monitor;

static void survey(void)
{
    struct survey found = {0};
    model_survey(model, &found);
    subnet_adopt(&subnet, &found);
    survey_free(&found);
}

/* Returns the milliseconds that it took. */
static double sweep(metric_groups groups)
{
    model_advance(model, INTERVAL_S);
    const int64_t start_ns = model->now_ns;
    struct sample sample = {.wall_ns = start_ns, .baseline = !subnet.sweeps};
    memset(model->sent, 0, sizeof(model->sent));
    subnet_sweep(&subnet, groups, false);
    subnet_audit(&subnet, start_ns);
    subnet_report(&subnet, groups, &sample);
    monitor_apply(&monitor, &sample);
    sample_free(&sample);
    return clock_seconds(model->now_ns - start_ns) * 1000;
}

static void sweep_times(int count, metric_groups groups)
{
    while (count--)
        sweep(groups);
}

/* Each adapter sends at a rate that no other has. */
static double bytes_per_s_of(size_t adapter)
{
    return 4e6 * (double)(adapter + 1);
}

static struct model_port *port_of(size_t adapter)
{
    return &model_adapter(model, adapter)->ports[1];
}

static void build(size_t adapters)
{
    model = model_new(adapters);
    subnet = (struct subnet){.exchange = {.wire = &model->wire, .limits = {{16, 2}, {8, 1}}}};
    monitor = (struct monitor){0};
    for (size_t i = 0; i < adapters; i++)
        port_of(i)->tx_words_per_s = (uint64_t)bytes_per_s_of(i) / 4;
}

static void start(size_t adapters)
{
    build(adapters);
    survey();
    sweep_times(3, EVERYTHING);
}

static int finish(void **state)
{
    (void)state;
    subnet_free(&subnet);
    monitor_free(&monitor);
    model_free(model);
    return 0;
}

static const struct row *row_named(const char *name)
{
    const struct row *row = monitor_find(&monitor, name);
    if (!row)
        fail_msg("no row is called %s", name);
    return row;
}

static const struct row *row_of(size_t adapter)
{
    char name[32];
    return row_named(text_format(name, sizeof(name), "gpu%zu_mlx5_0:1", adapter));
}

/* -1 if unknown. */
static double value_of(const struct row *row, enum metric_id metric)
{
    double value = -1;
    monitor_value(&monitor, row, metric, &value);
    return value;
}

static void assert_own_rate(size_t adapter)
{
    assert_near(value_of(row_of(adapter), METRIC_TX_BYTES), bytes_per_s_of(adapter),
                bytes_per_s_of(adapter) / 10);
}

static void swap_lids(struct model_node *left, struct model_node *right)
{
    const uint32_t lid = left->lid;
    left->lid = right->lid;
    right->lid = lid;
}

static void swap_cables(struct model_port *left, struct model_port *right)
{
    struct model_port *peer = left->peer;
    model_connect(left, right->peer);
    model_connect(right, peer);
}

TEST(keeps_to_its_limits_and_reads_one_end_for_traffic)
{
    start(400);
    assert_int_equal(model->most_in_flight[MAD_PERFORMANCE], 16);
    assert_int_equal(model->most_in_flight[MAD_SUBNET], 8);
    assert_int_equal(model->most_to_one, 2);
    for (int i = 0; i < 2 * PATROL_ROUND_S / INTERVAL_S; i++) {
        sweep(TRAFFIC);
        assert_int_equal(model->sent[MAD_PERFORMANCE], 400 + LEAVES * SPINES);
        assert_in_range(model->sent[MAD_SUBNET], 2 * SWITCHES, 140);
        assert_int_equal(subnet.riddles, 0);
    }
    assert_int_equal(monitor.rows.count, 400 + LEAVES * SPINES);
    assert_near(value_of(row_of(7), METRIC_TX_BYTES), bytes_per_s_of(7), 1e4);
    assert_near(value_of(row_of(7), METRIC_RX_BYTES), 0, 0);
    assert_string_equal(subject_fact(row_named("leaf3:42")->subject, FACT_PEER_NODE), "spine1");
}

TEST(dead_nodes_cost_one_timeout_in_all)
{
    start(400);
    subnet.exchange.limits[MAD_PERFORMANCE].overall = 128;
    for (size_t i = 100; i < 400; i++)
        model_adapter(model, i)->is_dead = true;
    model->nodes[LEAVES + 1].is_dead = true;
    for (int i = 0; i < 4; i++) {
        assert_in_range(sweep(i % 2 ? TRAFFIC : EVERYTHING), EXCHANGE_TRIES * EXCHANGE_TRY_MS,
                        TIMEOUT_MS);
        assert_int_equal(row_of(399)->link.state, LINK_SILENT);
        assert_int_equal(row_status(row_of(399), METRIC_TX_BYTES), VALUE_UNREADABLE);
        assert_int_equal(row_named("leaf3:42")->link.state, LINK_SILENT);
        assert_int_equal(row_of(99)->link.state, LINK_UP);
        assert_own_rate(99);
    }
    model_adapter(model, 399)->is_dead = false;
    sweep_times(2, TRAFFIC);
    assert_int_equal(row_of(399)->link.state, LINK_UP);
    assert_own_rate(399);
}

TEST(a_stall_lets_no_more_mads_out)
{
    start(400);
    model->stalled_until_ns = model->now_ns + (INTERVAL_S + 1) * NS_PER_S;
    sweep(TRAFFIC);
    assert_int_equal(model->most_in_flight[MAD_PERFORMANCE], 16 + 1);
    assert_int_equal(row_of(399)->link.state, LINK_UP);
}

TEST(a_lost_mad_is_sent_again)
{
    size_t known = 0;
    start(400);
    model->lose_one_in = 50;
    sweep(TRAFFIC);
    for (size_t i = 0; i < 400; i++)
        known += value_of(row_of(i), METRIC_TX_BYTES) > 0;
    assert_in_range(known, 398, 400);
}

TEST(narrow_counters_are_read_at_the_wide_end_or_shown_as_stuck)
{
    build(20);
    model_adapter(model, 1)->is_narrow = model_adapter(model, 2)->is_narrow = true;
    model_adapter(model, 12)->is_narrow = model->nodes[2].is_narrow = true;
    port_of(1)->tx_words = port_of(1)->peer->rx_words = port_of(2)->tx_words = UINT64_C(1) << 40;
    survey();
    sweep_times(2, TRAFFIC);
    assert_own_rate(1);
    assert_near(value_of(row_of(1), METRIC_RX_BYTES), 0, 0);
    assert_int_equal(row_status(row_of(2), METRIC_TX_BYTES), VALUE_STUCK);
    assert_own_rate(12);
}

static void build_edr(size_t adapters)
{
    build(adapters);
    model->is_edr = true;
    for (size_t i = 0; i < adapters; i++)
        port_of(i)->rx_words = 1 << 20;
}

TEST(a_recent_adapter_is_asked_what_it_supports_only_for_its_errors)
{
    build_edr(40);
    survey();
    sweep(TRAFFIC);
    assert_int_equal(model->sent[MAD_PERFORMANCE], SWITCHES + 40 + LEAVES * SPINES);
    sweep(EVERYTHING);
    assert_own_rate(3);
    port_of(3)->symbol_errors = 10;
    sweep(EVERYTHING);
    assert_near(row_of(3)->cells[METRIC_SYMBOL_ERRORS]->amount, 10, 0);
}

TEST(a_recent_adapter_without_wide_counters_is_found_out)
{
    build_edr(20);
    model_adapter(model, 1)->is_narrow = model_adapter(model, 2)->is_narrow = true;
    model_adapter(model, 2)->answers_with_zeroes = true;
    port_of(3)->rx_words = 0;
    survey();
    sweep_times(2, TRAFFIC);
    assert_own_rate(3);
    assert_true(value_of(row_of(2), METRIC_TX_BYTES) != 0);
    sweep(TRAFFIC);
    assert_own_rate(1);
    assert_own_rate(2);
}

TEST(errors_and_wait_add_both_ends)
{
    build(20);
    model->nodes[4].hides_wait = model_adapter(model, 4)->hides_wait = true;
    model_adapter(model, 5)->hides_wait = true;
    survey();
    sweep(EVERYTHING);
    port_of(3)->symbol_errors = 10;
    port_of(3)->peer->symbol_errors = 40;
    port_of(5)->wait = port_of(5)->peer->wait = 500;
    sweep(EVERYTHING);
    assert_near(row_of(3)->cells[METRIC_SYMBOL_ERRORS]->amount, 50, 0);
    assert_near(row_of(5)->cells[METRIC_XMIT_WAIT]->amount, 1000, 0);
    assert_int_equal(row_status(row_of(4), METRIC_XMIT_WAIT), VALUE_MISSING);
}

TEST(swapped_lids_are_followed_without_a_survey)
{
    start(40);
    swap_lids(model_adapter(model, 5), model_adapter(model, 6));
    swap_lids(&model->nodes[3], model_adapter(model, 7));
    sweep(TRAFFIC);
    for (size_t i = 5; i <= 7; i++)
        assert_near(value_of(row_of(i), METRIC_TX_BYTES), -1, 0);
    sweep_times(3, TRAFFIC);
    for (size_t i = 0; i < 40; i++) {
        assert_own_rate(i);
        assert_int_equal(row_of(i)->link.lid, model_adapter(model, i)->lid);
    }
    assert_int_equal(subnet.riddles, 0);
}

TEST(a_link_goes_and_returns_without_a_survey)
{
    start(20);
    struct model_port *uplink = &model->nodes[3].ports[FIRST_UPLINK], *spine = uplink->peer;
    struct model_port *leaf = port_of(5)->peer;
    spine->tx_words_per_s = 1000000;
    sweep(TRAFFIC);
    model_disconnect(leaf);
    model_disconnect(uplink);
    sweep(TRAFFIC);
    assert_int_equal(row_of(5)->link.state, LINK_DOWN);
    assert_int_equal(row_named("leaf3:41")->link.state, LINK_DOWN);
    assert_true(sweep(TRAFFIC) < EXCHANGE_LOST_MS);
    model_connect(leaf, port_of(5));
    model_connect(uplink, spine);
    for (int i = 0; i < 3; i++) {
        sweep(TRAFFIC);
        assert_int_equal(subnet.riddles, 0);
    }
    assert_own_rate(5);
    assert_near(value_of(row_named("leaf3:41"), METRIC_RX_BYTES), 4e6, 1e4);
}

TEST(changes_that_leave_no_sign_are_found_within_a_round)
{
    size_t riddles = 0;
    start(20);
    model_disconnect(&model->nodes[3].ports[FIRST_UPLINK + 1]);
    text_copy(model_add_adapter(model)->description, DESCRIPTION_SIZE,
              "MT4129 ConnectX7 Mellanox Technologies");
    for (int i = 0; i < PATROL_ROUND_S / INTERVAL_S; i++) {
        sweep(TRAFFIC);
        riddles += subnet.riddles;
    }
    assert_int_equal(row_named("leaf3:42")->link.state, LINK_DOWN);
    assert_true(riddles > 0);
    survey();
    sweep(TRAFFIC);
    const struct row *booting = row_named("MT4129_ConnectX7_Mellanox_Technologies:1");
    assert_null(booting->subject->facts[FACT_HOST]);
    text_copy(model_adapter(model, 20)->description, DESCRIPTION_SIZE, "gpu20 mlx5_0");
    survey();
    sweep(TRAFFIC);
    assert_true(row_is_retired(booting));
    assert_string_equal(subject_fact(row_of(20)->subject, FACT_HOST), "gpu20");
}

TEST(a_moved_cable_does_not_bring_its_old_ports_errors)
{
    start(20);
    struct model_port *old = port_of(5)->peer;
    swap_cables(port_of(5), port_of(6));
    old->symbol_errors = 99;
    sweep(EVERYTHING);
    assert_true(subnet.riddles > 0);
    survey();
    sweep_times(2, EVERYTHING);
    old->symbol_errors += 7;
    sweep(EVERYTHING);
    assert_string_equal(subject_fact(row_of(5)->subject, FACT_PEER_NODE), "leaf6");
    assert_near(row_of(5)->cells[METRIC_SYMBOL_ERRORS]->total, 0, 0);
    assert_near(row_of(6)->cells[METRIC_SYMBOL_ERRORS]->total, 7, 0);
}

TEST(a_neighbour_that_never_answered_is_silent_until_it_does)
{
    build(20);
    model_adapter(model, 5)->is_dead = true;
    survey();
    sweep_times(2, TRAFFIC);
    assert_int_equal(row_named("leaf5:1")->link.state, LINK_SILENT);
    assert_near(value_of(row_named("leaf5:1"), METRIC_RX_BYTES), bytes_per_s_of(5), 3e6);
    assert_int_equal(subnet.riddles, 0);
    model_adapter(model, 5)->is_dead = false;
    sweep(TRAFFIC);
    assert_true(subnet.riddles > 0);
    survey();
    sweep_times(2, TRAFFIC);
    assert_true(row_is_retired(row_named("leaf5:1")));
    assert_own_rate(5);
}

TEST(equal_names_are_told_apart_and_stay_with_their_nodes)
{
    build(20);
    text_copy(model_adapter(model, 2)->description, DESCRIPTION_SIZE, "gpu1_mlx5_0");
    *model_adapter(model, 3)->description = '\0';
    survey();
    sweep(TRAFFIC);
    text_copy(model_add_adapter(model)->description, DESCRIPTION_SIZE, "gpu4 mlx5_0");
    survey();
    sweep_times(2, TRAFFIC);
    assert_null(monitor_find(&monitor, "gpu1_mlx5_0:1"));
    assert_int_equal(row_named("gpu1_mlx5_0@0x000000000000100e:1")->link.lid, 14);
    assert_int_equal(row_named("gpu1_mlx5_0@0x000000000000100f:1")->link.lid, 15);
    assert_int_equal(row_named("0x0000000000001010:1")->link.lid, 16);
    assert_int_equal(row_named("gpu4_mlx5_0@0x0000000000001021:1")->link.lid, 33);
    assert_own_rate(4);
}

static void disturb(uint64_t *seed, size_t adapters)
{
    const size_t a = 1 + random_below(seed, adapters - 1), b = 1 + random_below(seed, adapters - 1);
    struct model_node *node = &model->nodes[random_below(seed, model->count)];
    switch (random_below(seed, 6)) {
    case 0:
        swap_lids(model_adapter(model, a), node);
        break;
    case 1:
        node->lid += 1000;
        break;
    case 2:
        swap_cables(port_of(a), port_of(b));
        break;
    case 3:
        model_adapter(model, a)->is_dead ^= true;
        break;
    default:
        break;
    }
}

/* Totals start a day apart, so another port's counters would give a rate that is far off. */
static void disturb_and_judge(void (*build_model)(size_t adapters))
{
    enum {
        ADAPTERS = 30
    };
    uint64_t seed = 5;
    build_model(ADAPTERS);
    model_advance(model, 86400);
    survey();
    for (int round = 0; round < 600; round++) {
        const bool is_calm = round >= 500;
        for (size_t i = 0; is_calm && i < ADAPTERS; i++)
            model_adapter(model, i)->is_dead = false;
        if (round && !is_calm)
            disturb(&seed, ADAPTERS);
        sweep(round % 3 || (model->is_edr && round < 250) ? TRAFFIC : EVERYTHING);
        for (size_t i = 0; i < ADAPTERS; i++) {
            const struct last_count *last = &row_of(i)->cells[METRIC_TX_BYTES]->near;
            if (last->known || round == 599)
                assert_int_equal(last->count.raw, port_of(i)->tx_words);
        }
        if (subnet.riddles && (is_calm || random_below(&seed, 3) == 0))
            survey();
    }
    for (size_t i = 0; i < ADAPTERS; i++)
        assert_string_equal(subject_fact(row_of(i)->subject, FACT_PEER_NODE),
                            port_of(i)->peer->node->description);
}

TEST(whatever_changes_a_rate_is_the_ports_own_or_unknown)
{
    disturb_and_judge(build);
}

TEST(the_same_holds_for_adapters_that_were_not_asked)
{
    disturb_and_judge(build_edr);
}

#define CASE(name) cmocka_unit_test_teardown(name, finish)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE(keeps_to_its_limits_and_reads_one_end_for_traffic),
        CASE(dead_nodes_cost_one_timeout_in_all),
        CASE(a_stall_lets_no_more_mads_out),
        CASE(a_lost_mad_is_sent_again),
        CASE(narrow_counters_are_read_at_the_wide_end_or_shown_as_stuck),
        CASE(a_recent_adapter_is_asked_what_it_supports_only_for_its_errors),
        CASE(a_recent_adapter_without_wide_counters_is_found_out),
        CASE(errors_and_wait_add_both_ends),
        CASE(swapped_lids_are_followed_without_a_survey),
        CASE(a_link_goes_and_returns_without_a_survey),
        CASE(changes_that_leave_no_sign_are_found_within_a_round),
        CASE(a_moved_cable_does_not_bring_its_old_ports_errors),
        CASE(a_neighbour_that_never_answered_is_silent_until_it_does),
        CASE(equal_names_are_told_apart_and_stay_with_their_nodes),
        CASE(whatever_changes_a_rate_is_the_ports_own_or_unknown),
        CASE(the_same_holds_for_adapters_that_were_not_asked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
