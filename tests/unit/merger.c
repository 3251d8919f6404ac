// SPDX-License-Identifier: GPL-2.0-or-later
/* Simulated hosts, each with its own clocks, phase and delays, merged in simulated time. */
#include "unit/unit.h"

#include "base/clock.h"
#include "base/text.h"
#include "cluster/merger.h"
#include "model/monitor.h"
#include "output/json.h"

#include <string.h>

enum {
    HOSTS = 4
};

#define START_NS (1000 * NS_PER_S)
#define WALL_NS (1700000000 * NS_PER_S)

struct host {
    int64_t first_ms, skew_ms, delay_ms; /* each line is late by up to `delay_ms` */
    int64_t stall_ms, resume_ms;         /* nothing arrives in between */
    int64_t next_ms, arrival_ms;
    struct relay_writer writer;
    size_t known, silent; /* rounds */
};

struct bed {
    struct host hosts[HOSTS];
    struct schedule schedule;
    struct strings names;
    struct merger merger;
    struct monitor monitor;
    struct buffer notes;
    uint64_t seed;
    size_t rounds;
};

static struct relay_time local_time(int64_t ms)
{
    return (struct relay_time){START_NS + ms * NS_PER_MS, WALL_NS + ms * NS_PER_MS};
}

/* Host N sends N + 1 bytes a millisecond, and was booted N hours earlier. */
static void send_line(struct bed *bed, size_t index, int64_t now_ms)
{
    struct host *host = &bed->hosts[index];
    struct subject *port = subject_new(SUBJECT_PORT, "p:1");
    struct relay_time sent = local_time(host->next_ms);
    struct sample sample = {0};
    struct buffer line = {0};
    sent.now_ns += (int64_t)index * 3600 * NS_PER_S;
    sent.wall_ns += host->skew_ms * NS_PER_MS;
    subject_set(port, FACT_DEVICE, "p");
    struct reading *reading = sample_add_reading(&sample, port);
    reading->link.state = LINK_UP;
    reading->before_ns = reading->after_ns = sent.now_ns;
    sample_put_counter(&sample, METRIC_TX_BYTES, (uint64_t)host->next_ms * (index + 1),
                       (struct counter_shape){64, true, 1});
    json_add_line(&line, relay_write(&host->writer, &sample, sent));
    merger_take_line(&bed->merger, index, line.data, local_time(now_ms));
    host->next_ms += bed->schedule.interval_ns / NS_PER_MS;
    host->arrival_ms =
        host->next_ms + (int64_t)random_below(&bed->seed, (uint64_t)host->delay_ms + 1);
    buffer_free(&line);
    sample_free(&sample);
    subject_release(port);
}

static const struct row *row_of(const struct bed *bed, size_t index)
{
    char name[16];
    return monitor_find(&bed->monitor, text_format(name, sizeof(name), "h%zu/p:1", index));
}

static void check_round(struct bed *bed, const struct sample *sample)
{
    monitor_apply(&bed->monitor, sample);
    bed->rounds += !sample->baseline;
    VECTOR_EACH (note, &sample->notes)
        buffer_format(&bed->notes, "%.*s|", (int)strcspn(*note, ";"), *note);
    for (size_t i = 0; i < HOSTS; i++) {
        const struct row *row = row_of(bed, i);
        double rate = 0;
        if (row && monitor_value(&bed->monitor, row, METRIC_TX_BYTES, &rate)) {
            assert_near(rate, 1000.0 * (double)(i + 1), 1e-6);
            bed->hosts[i].known++;
        }
        if (row && row->link.state == LINK_SILENT) {
            assert_false(row_latest(row, METRIC_TX_BYTES, &rate));
            bed->hosts[i].silent++;
        }
    }
}

static void run(struct bed *bed)
{
    struct sample sample = {0};
    for (size_t i = 0; i < HOSTS; i++) {
        VECTOR_PUSH(&bed->names, memory_format("h%zu", i));
        bed->hosts[i].next_ms = bed->hosts[i].arrival_ms = bed->hosts[i].first_ms;
    }
    merger_init(&bed->merger, &bed->names, &bed->schedule);
    for (int64_t ms = 0; !bed->merger.pacer.done; ms++) {
        assert_true(ms < 100000);
        for (size_t i = 0; i < HOSTS; i++)
            while (bed->hosts[i].arrival_ms <= ms &&
                   (ms < bed->hosts[i].stall_ms || ms >= bed->hosts[i].resume_ms))
                send_line(bed, i, ms);
        for (; merger_take_round(&bed->merger, local_time(ms), &sample); sample_clear(&sample))
            check_round(bed, &sample);
    }
    sample_free(&sample);
}

static void free_bed(struct bed *bed)
{
    for (size_t i = 0; i < HOSTS; i++)
        relay_writer_free(&bed->hosts[i].writer);
    merger_free(&bed->merger);
    monitor_free(&bed->monitor);
    strings_free(&bed->names);
    buffer_free(&bed->notes);
}

TEST(each_host_is_in_each_round_whatever_its_phase_and_delay)
{
    static const int64_t intervals_ms[] = {20, 100, 1000};
    for (uint64_t seed = 0; seed < 90; seed++) {
        const int64_t interval_ms = intervals_ms[seed % 3];
        struct bed bed = {.schedule = {interval_ms * NS_PER_MS, .count = 12}, .seed = seed};
        /* Most lie within a millisecond of the rounds' own phase, where a line can slip. */
        for (size_t i = 0; i < HOSTS; i++)
            bed.hosts[i] = (struct host){
                .first_ms = (int64_t)random_below(&bed.seed, 3) * interval_ms +
                            (int64_t)random_below(&bed.seed, i ? 3 : (uint64_t)interval_ms),
                .delay_ms = (int64_t)random_below(&bed.seed, 1500)};
        run(&bed);
        assert_int_equal(bed.rounds, 12);
        for (size_t i = 0; i < HOSTS; i++) {
            const struct cell *cell = row_of(&bed, i)->cells[METRIC_TX_BYTES];
            assert_int_equal(bed.hosts[i].known, 12);
            assert_near(cell->total, cell->total_seconds * 1000 * (double)(i + 1), 1e-6);
        }
        assert_string_equal(buffer_text(&bed.notes), "");
        free_bed(&bed);
    }
}

TEST(a_host_that_stalls_is_silent_told_once_and_comes_back)
{
    struct bed bed = {.schedule = {NS_PER_S, .count = 20},
                      .hosts[1] = {.stall_ms = 3500, .resume_ms = 9500}};
    run(&bed);
    assert_int_equal(bed.hosts[0].known, 20);
    assert_int_equal(bed.hosts[1].silent, 6);
    assert_int_equal(bed.hosts[1].known, 14);
    assert_string_equal(buffer_text(&bed.notes), "h1: it is slow to answer|");
    free_bed(&bed);
}

TEST(a_host_that_connects_late_has_a_row_until_its_ports_come)
{
    struct bed bed = {.schedule = {NS_PER_S, .count = 20}, .hosts[2] = {.first_ms = 12300}};
    run(&bed);
    assert_int_equal(bed.hosts[0].known, 20);
    assert_in_range(bed.hosts[2].known, 11, 13);
    assert_string_equal(buffer_text(&bed.notes), "h2: it has not answered yet|");
    assert_true(row_is_retired(monitor_find(&bed.monitor, "h2")));
    free_bed(&bed);
}

TEST(a_skewed_clock_is_shown_and_changes_no_rate)
{
    struct bed bed = {.schedule = {NS_PER_S, .count = 12},
                      .hosts = {{.skew_ms = 900}, {.skew_ms = 180000}, {.skew_ms = -5000}}};
    run(&bed);
    assert_string_equal(subject_fact(row_of(&bed, 0)->subject, FACT_CLOCK_SKEW), "");
    assert_string_equal(subject_fact(row_of(&bed, 1)->subject, FACT_CLOCK_SKEW), "+3m");
    assert_string_equal(subject_fact(row_of(&bed, 2)->subject, FACT_CLOCK_SKEW), "-5s");
    assert_string_equal(buffer_text(&bed.notes), "h1: its clock is 3m ahead of this host's|"
                                                 "h2: its clock is 5s behind this host's|");
    assert_int_equal(bed.hosts[1].known + bed.hosts[2].known, 24);
    assert_int_equal(bed.monitor.wall_ns, WALL_NS + 12 * NS_PER_S);
    free_bed(&bed);
}

TEST(lines_that_a_launcher_held_back_are_no_skew)
{
    struct bed bed = {.schedule = {NS_PER_S, .count = 20}};
    for (size_t i = 0; i < HOSTS; i++)
        bed.hosts[i].resume_ms = 40000;
    run(&bed);
    assert_string_equal(buffer_text(&bed.notes), "");
    assert_int_equal(bed.hosts[0].known, 20);
    free_bed(&bed);
}

TEST(a_duration_is_whole_intervals)
{
    struct bed bed = {.schedule = {5 * NS_PER_S, .duration_ns = 12 * NS_PER_S}};
    run(&bed);
    assert_int_equal(bed.rounds, 3);
    assert_int_equal(bed.hosts[3].known, 3);
    free_bed(&bed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_host_is_in_each_round_whatever_its_phase_and_delay),
        cmocka_unit_test(a_host_that_stalls_is_silent_told_once_and_comes_back),
        cmocka_unit_test(a_host_that_connects_late_has_a_row_until_its_ports_come),
        cmocka_unit_test(a_skewed_clock_is_shown_and_changes_no_rate),
        cmocka_unit_test(lines_that_a_launcher_held_back_are_no_skew),
        cmocka_unit_test(a_duration_is_whole_intervals),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
