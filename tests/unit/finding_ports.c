// SPDX-License-Identifier: GPL-2.0-or-later
/* Each finding about a host's ports, on both sides, through real samples. */
#include "base/clock.h"
#include "base/text.h"
#include "model/finding_tracker.h"
#include "model/stuck.h"
#include "unit/unit.h"

#include <string.h>

struct port {
    struct subject *subject;
    struct link link;
    double percent, pcie_gbits;
    double per_s[METRIC_COUNT], counts[METRIC_COUNT];
};

static struct scene {
    struct port ports[16];
    size_t count;
    int64_t now_ns;
    struct monitor monitor;
    struct finding_tracker tracker;
    size_t starts, ends;
} scene;

static struct port *const ports = scene.ports;

static void train(struct port *port, enum link_speed speed, uint32_t lanes)
{
    port->link = (struct link){
        LINK_UP, PHYSICAL_LINK_UP, LAYER_INFINIBAND, speed, lanes, 7, link_data_rate(speed, lanes)};
}

static void take_down(struct port *port)
{
    port->link = (struct link){.state = LINK_DOWN, .layer = port->link.layer};
    port->percent = 0;
}

static int clear_scene(void **state)
{
    (void)state;
    for (size_t i = 0; i < scene.count; i++)
        subject_release(ports[i].subject);
    monitor_free(&scene.monitor);
    finding_tracker_free(&scene.tracker);
    memset(&scene, 0, sizeof(scene));
    return 0;
}

static void host_of(size_t count, double percent)
{
    clear_scene(NULL);
    for (; scene.count < count; scene.count++) {
        struct port *port = &ports[scene.count];
        char name[16];
        text_format(name, sizeof(name), "p%zu", scene.count);
        *port =
            (struct port){subject_new(SUBJECT_PORT, name), .percent = percent, .pcie_gbits = 504};
        subject_set(port->subject, FACT_DEVICE, name);
        subject_set(port->subject, FACT_PORT, "1");
        subject_set(port->subject, FACT_MODEL, "MT4129");
        subject_set(port->subject, FACT_PCI, "0000:3b:00.0");
        train(port, SPEED_NDR, 4);
    }
}

static void read_port(struct port *port, struct sample *sample)
{
    struct reading *reading = sample_add_reading(sample, port->subject);
    reading->link = port->link;
    reading->before_ns = reading->after_ns = scene.now_ns;
    port->per_s[METRIC_TX_BYTES] = port->per_s[METRIC_RX_BYTES] =
        port->percent * (double)port->link.bits_per_s / 800;
    port->per_s[METRIC_TX_PACKETS] = port->per_s[METRIC_TX_BYTES] / 4096;
    sample_put_gauge(sample, METRIC_PCIE_RATE, port->pcie_gbits * 1e9);
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        const uint8_t bits = metrics[metric].unit == UNIT_EVENTS ? metrics[metric].bits : 0;
        port->counts[metric] += port->per_s[metric];
        if (metrics[metric].kind == KIND_COUNTER)
            sample_put_counter(sample, metric, (uint64_t)port->counts[metric],
                               (struct counter_shape){bits ? bits : 64, true, 1});
        else if (metrics[metric].group == GROUP_GPU && port->per_s[metric] > 0)
            sample_put_gauge(sample, metric, port->per_s[metric]);
    }
}

/* Returns the findings after that many samples, as "rule:row rule:row". */
static const char *after(int seconds)
{
    static char text[512];
    struct sample sample = {0};
    for (int second = 0; second < seconds; second++) {
        sample.baseline = !scene.now_ns;
        sample.wall_ns = scene.now_ns += NS_PER_S;
        for (size_t i = 0; i < scene.count; i++)
            read_port(&ports[i], &sample);
        monitor_apply(&scene.monitor, &sample);
        finding_tracker_update(&scene.tracker, &scene.monitor);
        scene.starts += scene.tracker.started.count;
        scene.ends += scene.tracker.ended.count;
        sample_clear(&sample);
    }
    sample_free(&sample);
    *text = '\0';
    VECTOR_EACH (finding, &scene.tracker.current)
        text_format(text + strlen(text), sizeof(text) - strlen(text), "%s%s:%s", *text ? " " : "",
                    finding->rule, finding->row->subject->name);
    return text;
}

#define assert_after(seconds, expected) assert_string_equal(after(seconds), expected)
#define assert_says(words) assert_non_null(strstr(scene.tracker.current.items[0].text, words))

TEST(a_healthy_host_has_none_idle_or_busy)
{
    uint64_t seed = 1;
    for (int percent = 0; percent <= 100; percent += 5) {
        host_of(8, 0);
        ports[3].counts[METRIC_SYMBOL_ERRORS] = 65535;
        ports[4].counts[METRIC_LINK_DOWNED] = 12;
        for (int second = 0; second < 30; second++) {
            for (size_t i = 0; i < 8; i++) {
                ports[i].percent = percent * (1 - (double)random_below(&seed, 10) / 100);
                ports[i].per_s[METRIC_XMIT_WAIT] = percent * 1000;
                ports[i].per_s[METRIC_CNP_HANDLED] = percent;
                ports[i].per_s[METRIC_RETRANSMITS] = percent / 50.0;
            }
            after(1);
        }
        assert_int_equal(scene.starts, 0);
    }
}

TEST(storage_and_management_ports_are_no_finding)
{
    for (int kind = 0; kind < 5; kind++) {
        host_of(9, 70);
        train(&ports[8], SPEED_EDR, 4);
        ports[8].percent = 3;
        if (kind == 0)
            subject_set(ports[8].subject, FACT_MODEL, "MT4119");
        else if (kind == 1)
            subject_set(ports[8].subject, FACT_BOARD, "MT_0000000840");
        else if (kind == 2)
            subject_set(ports[8].subject, FACT_PCI, "0000:3b:00.1");
        else if (kind == 3)
            ports[8].link.layer = LAYER_ETHERNET;
        else
            train(&ports[7], SPEED_EDR, 4);
        assert_after(10, "");
    }
}

TEST(a_narrow_or_slow_link)
{
    host_of(8, 0);
    train(&ports[2], SPEED_NDR, 1);
    assert_after(1, "slow_link:p2");
    assert_says("p2 runs at 100G NDR 1X; its like run at 400G NDR. Lanes are missing");
    train(&ports[2], SPEED_NDR, 4);
    assert_after(1, "");
    host_of(8, 0);
    train(&ports[1], SPEED_NDR, 2);
    train(&ports[2], SPEED_NDR, 2);
    train(&ports[5], SPEED_EDR, 4);
    assert_after(1, "slow_link:p1 slow_link:p2 slow_link:p5");
    host_of(8, 0);
    for (size_t i = 0; i < 8; i++)
        train(&ports[i], SPEED_NDR, 2);
    assert_after(1, "");
    train(&ports[0], SPEED_NDR, 4);
    assert_after(1, "");
}

TEST(a_link_without_a_like_is_held_to_its_own_past)
{
    host_of(1, 92);
    assert_after(2, "");
    train(&ports[0], SPEED_HDR, 4);
    assert_after(20, "slow_link:p0");
    assert_says("is full at 200G HDR; it ran at 400G");
    monitor_zero(&scene.monitor);
    assert_after(1, "");
}

TEST(a_port_is_compared_only_with_its_own_hosts)
{
    host_of(8, 60);
    train(&ports[7], SPEED_HDR, 4);
    take_down(&ports[6]);
    ports[5].percent = 5;
    subject_set(ports[7].subject, FACT_HOST, "b");
    subject_set(ports[6].subject, FACT_HOST, "c");
    subject_set(ports[5].subject, FACT_HOST, "d");
    after(5);
    struct findings findings = {0};
    findings_of_ports(&scene.monitor, &findings);
    assert_int_equal(findings.count, 0);
}

TEST(a_slot_that_cannot_carry_the_link)
{
    host_of(2, 0);
    ports[0].pcie_gbits = 252;
    ports[1].pcie_gbits = 400;
    assert_after(1, "slow_slot:p0");
    assert_says("252 of its 400 Gb/s");
}

TEST(one_rail_far_below_the_others)
{
    static const struct {
        double first, second, rest;
        const char *expected;
    } cases[] = {{20, 80, 80, "lagging_rail:p0"},
                 {0, 80, 80, "lagging_rail:p0"},
                 {0, 20, 80, "lagging_rail:p1"},
                 {45, 80, 80, ""},
                 {0, 0, 80, ""},
                 {5, 9, 80, ""},
                 {1, 15, 15, ""}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        host_of(8, cases[i].rest);
        ports[0].percent = cases[i].first;
        ports[1].percent = cases[i].second;
        assert_after(3, cases[i].expected);
    }
    host_of(2, 70);
    ports[0].percent = 0;
    assert_after(3, "");
}

TEST(a_rail_that_comes_back_does_not_lag_for_its_time_down)
{
    host_of(8, 70);
    after(2);
    take_down(&ports[0]);
    after(30);
    train(&ports[0], SPEED_NDR, 4);
    ports[0].percent = 70;
    for (int second = 0; second < 20; second++)
        assert_after(1, "flap:p0");
}

TEST(a_port_at_line_rate)
{
    host_of(8, 0);
    ports[3].percent = 94;
    assert_after(3, "");
    ports[3].percent = 99;
    assert_after(5, "line_rate:p3");
    host_of(1, 97);
    assert_after(2, "line_rate:p0");
}

TEST(back_pressure_of_each_kind)
{
    static const struct {
        enum metric_id metric;
        double per_s;
        const char *words;
    } cases[] = {{METRIC_XMIT_WAIT, 1e6, "1000000 PortXmitWait ticks"},
                 {METRIC_RX_PAUSE, 2000, "PFC pauses received"},
                 {METRIC_TX_PAUSE, 2000, "PFC pauses sent"},
                 {METRIC_CNP_HANDLED, 2000, "CNPs received"},
                 {METRIC_CNP_SENT, 2000, "CNPs sent"}};
    for (size_t i = 0; i < LENGTH(cases); i++) {
        host_of(3, 60);
        ports[0].per_s[cases[i].metric] = ports[2].per_s[cases[i].metric] = cases[i].per_s;
        ports[1].per_s[cases[i].metric] = cases[i].per_s / 3;
        ports[2].percent = 93;
        assert_after(2, "back_pressure:p0");
        assert_says(cases[i].words);
        ports[0].per_s[cases[i].metric] = 0;
        assert_after(10, "");
    }
}

TEST(errors_count_while_they_rise)
{
    host_of(2, 50);
    ports[1].counts[METRIC_SYMBOL_ERRORS] = 500;
    assert_after(3, "");
    ports[1].counts[METRIC_SYMBOL_ERRORS] += 2;
    ports[1].counts[METRIC_RCV_ERRORS] += 1;
    assert_after(29, "rising_errors:p1");
    assert_says("symbol_errors +2, rcv_errors +1. Reseat");
    assert_after(5, "");
    ports[0].per_s[METRIC_OUT_OF_SEQUENCE] = 3;
    assert_after(20, "");
    ports[0].per_s[METRIC_OUT_OF_SEQUENCE] = 300;
    assert_after(1, "rising_errors:p0");
}

TEST(a_flap_seen_or_counted)
{
    host_of(3, 0);
    assert_after(2, "");
    take_down(&ports[0]);
    assert_after(1, "rail_down:p0");
    train(&ports[0], SPEED_NDR, 4);
    ports[1].counts[METRIC_LINK_FLAPS] = 3;
    assert_after(59, "flap:p0 flap:p1");
    assert_says("went down 1 time.");
    assert_after(5, "");
}

TEST(a_port_without_a_subnet_manager)
{
    host_of(1, 0);
    ports[0].link.state = LINK_INIT;
    assert_after(1, "no_subnet_manager:p0");
    assert_says("sminfo");
    ports[0].link.state = LINK_UP;
    assert_after(1, "");
}

TEST(a_rail_that_is_down_but_not_an_uncabled_port)
{
    host_of(8, 0);
    take_down(&ports[5]);
    assert_after(1, "rail_down:p5");
    assert_says("while 7 like it are up");
    host_of(8, 0);
    for (size_t i = 1; i < 8; i += 2) {
        subject_set(ports[i].subject, FACT_PCI, "0000:3b:00.1");
        take_down(&ports[i]);
    }
    train(&ports[1], SPEED_NDR, 4);
    assert_after(1, "");
    ports[1].link = (struct link){.state = LINK_GONE, .layer = LAYER_INFINIBAND};
    assert_after(1, "rail_down:p1");
    host_of(2, 0);
    take_down(&ports[1]);
    assert_after(1, "");
}

TEST(a_gpu_with_bad_memory)
{
    host_of(3, 0);
    for (size_t i = 0; i < 3; i++)
        ports[i].subject->kind = SUBJECT_GPU;
    ports[0].per_s[METRIC_GPU_REMAP_PENDING] = 1;
    ports[1].per_s[METRIC_GPU_ECC_ERRORS] = 2;
    assert_after(1, "gpu_memory:p1 gpu_memory:p0");
    assert_says("2 uncorrectable");
}

TEST(a_load_at_the_threshold_does_not_flicker)
{
    host_of(1, 0);
    for (int second = 0; second < 120; second++) {
        ports[0].percent = second % 2 ? 99 : 91;
        after(1);
    }
    assert_int_equal(scene.starts, 1);
    assert_int_equal(scene.ends, 0);
    ports[0].percent = 0;
    assert_after(4, "");
    assert_int_equal(scene.ends, 1);
}

static void assert_command(enum metric_id metric, const char *expected)
{
    struct buffer text = {0};
    assert_int_equal(stuck_add_command(scene.monitor.rows.items[0], metric, &text), !!*expected);
    assert_string_equal(buffer_text(&text), expected);
    buffer_free(&text);
}

TEST(the_command_for_a_stuck_counter)
{
    host_of(1, 0);
    ports[0].counts[METRIC_LINK_DOWNED] = 255;
    ports[0].counts[METRIC_VL15_DROPPED] = 65535;
    after(1);
    assert_command(METRIC_SYMBOL_ERRORS, "");
    assert_command(METRIC_LINK_DOWNED, "perfquery -C p0 -P 1 -R 7 1 0x4");
    subject_set(ports[0].subject, FACT_HOST, "gpu17");
    assert_command(METRIC_COUNT, "ssh gpu17 'perfquery -C p0 -P 1 -R 7 1 0x804'");
    subject_set(ports[0].subject, FACT_HOST, NULL);
    subject_set(ports[0].subject, FACT_PEER_LID, "12");
    subject_set(ports[0].subject, FACT_PEER_PORT, "33");
    ports[0].subject->kind = SUBJECT_LINK;
    struct cell *cell = scene.monitor.rows.items[0]->cells[METRIC_LINK_DOWNED];
    *(cell->far = memory_new(1, sizeof(*cell->far))) = cell->near;
    assert_command(METRIC_LINK_DOWNED, "perfquery -R 7 1 0x4; perfquery -R 12 33 0x4");
    assert_int_equal(stuck_mask(METRIC_XMIT_WAIT), 0x10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_healthy_host_has_none_idle_or_busy),
        cmocka_unit_test(storage_and_management_ports_are_no_finding),
        cmocka_unit_test(a_narrow_or_slow_link),
        cmocka_unit_test(a_link_without_a_like_is_held_to_its_own_past),
        cmocka_unit_test(a_port_is_compared_only_with_its_own_hosts),
        cmocka_unit_test(a_slot_that_cannot_carry_the_link),
        cmocka_unit_test(one_rail_far_below_the_others),
        cmocka_unit_test(a_rail_that_comes_back_does_not_lag_for_its_time_down),
        cmocka_unit_test(a_port_at_line_rate),
        cmocka_unit_test(back_pressure_of_each_kind),
        cmocka_unit_test(errors_count_while_they_rise),
        cmocka_unit_test(a_flap_seen_or_counted),
        cmocka_unit_test(a_port_without_a_subnet_manager),
        cmocka_unit_test(a_rail_that_is_down_but_not_an_uncabled_port),
        cmocka_unit_test(a_gpu_with_bad_memory),
        cmocka_unit_test(a_load_at_the_threshold_does_not_flicker),
        cmocka_unit_test(the_command_for_a_stuck_counter),
    };
    return cmocka_run_group_tests(tests, NULL, clear_scene);
}
