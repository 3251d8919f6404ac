// SPDX-License-Identifier: GPL-2.0-or-later
#include "unit/unit.h"

#include "base/text.h"
#include "cluster/relay.h"
#include "output/json.h"

#include <string.h>

static void make_sample(struct sample *sample, const struct subject *subject, uint64_t *seed)
{
    static const uint64_t raws[] = {0, 0, 0, 7, INT64_MAX, (uint64_t)INT64_MAX + 1, UINT64_MAX};
    struct reading *reading = sample_add_reading(sample, subject);
    reading->link = (struct link){random_below(seed, 9) ? LINK_UP : LINK_DOWN,
                                  PHYSICAL_LINK_UP,
                                  LAYER_INFINIBAND,
                                  SPEED_NDR,
                                  4,
                                  9,
                                  400000000000};
    reading->before_ns = (int64_t)random_below(seed, 1000);
    reading->after_ns = reading->before_ns + 3;
    reading->epoch = !random_below(seed, 9);
    for (enum metric_id metric = 0; metric < 3 + random_below(seed, 2); metric++)
        if (random_below(seed, 30))
            sample_put_counter(sample, metric, raws[random_below(seed, LENGTH(raws))],
                               (struct counter_shape){64, true, 4});
        else
            sample_put_unknown(sample, metric, VALUE_DENIED);
    sample_put_gauge(sample, METRIC_PEAK_IFUTIL, random_below(seed, 2) ? 0.25 : 85899345921);
    sample_put_driver_counter(sample, "rx_write_requests", random_below(seed, 2));
    sample_put_problem(sample, random_below(seed, 9) ? "" : "a \"problem\"");
}

static void assert_same(const struct sample *sent, const struct sample *got)
{
    const struct reading *a = sent->readings.items, *b = got->readings.items;
    assert_int_equal(got->readings.count, 1);
    assert_true(link_equals(&a->link, &b->link) && a->epoch == b->epoch);
    assert_true(a->before_ns == b->before_ns && a->after_ns == b->after_ns);
    assert_string_equal(a->problem ? a->problem : "", b->problem ? b->problem : "");
    assert_int_equal(a->count, b->count);
    for (size_t i = 0; i < a->count; i++) {
        const struct datum *x = &sent->data.items[i], *y = &got->data.items[i];
        assert_true(x->raw == y->raw && x->metric == y->metric && x->status == y->status);
        assert_memory_equal(&x->shape, &y->shape, sizeof(x->shape));
    }
    assert_int_equal(got->driver_data.items[0].raw, sent->driver_data.items[0].raw);
    assert_string_equal(got->driver_data.items[0].name, "rx_write_requests");
}

TEST(every_sample_comes_out_as_it_went_in)
{
    struct subject *port = subject_new(SUBJECT_PORT, "mlx5_0:1");
    struct relay_writer writer = {0};
    struct relay_reader reader = {.host = "gpu7"};
    uint64_t seed = 1;
    subject_set(port, FACT_FIRMWARE, "28.39");
    for (int round = 0; round < 2000; round++) {
        struct sample sent = {.has_processes = true}, got = {0};
        struct buffer line = {0};
        struct relay_time time;
        make_sample(&sent, port, &seed);
        if (round % 4 > 1)
            VECTOR_PUSH(&sent.processes, (struct process){"mlx5_0:1", 42, 3, "ann", "train", ""});
        json_add_line(&line, relay_write(&writer, &sent, (struct relay_time){2000, 99}));
        assert_true(relay_read(&reader, line.data, &got, &time, &(struct error){0}));
        assert_same(&sent, &got);
        assert_int_equal(reader.processes.count, sent.processes.count);
        assert_string_equal(got.readings.items[0].subject->name, "gpu7/mlx5_0:1");
        assert_string_equal(subject_fact(got.readings.items[0].subject, FACT_HOST), "gpu7");
        assert_string_equal(subject_fact(got.readings.items[0].subject, FACT_FIRMWARE), "28.39");
        sample_free(&sent);
        sample_free(&got);
        buffer_free(&line);
    }
    assert_string_equal(reader.processes.items[0].port, "gpu7/mlx5_0:1");
    relay_writer_free(&writer);
    relay_reader_free(&reader);
    subject_release(port);
}

/* How many data a first line gives, or -1. */
static int count_data(const char *metrics_text, const char *reading)
{
    struct relay_reader reader = {.host = "h"};
    struct sample sample = {0};
    char line[512];
    text_format(line, sizeof(line),
                "{\"now\":5,\"wall\":6,\"forms\":[{\"form\":0,\"name\":\"p\",\"metrics\":[%s]}],"
                "\"readings\":[%s]}",
                metrics_text, reading);
    const bool read =
        relay_read(&reader, line, &sample, &(struct relay_time){0}, &(struct error){0});
    const int count = read ? (int)sample.data.count : -1;
    sample_free(&sample);
    relay_reader_free(&reader);
    return count;
}

TEST(a_broken_line_gives_no_value_and_a_newer_metric_is_passed_over)
{
    static const char *const broken[] = {"[0,0,0]",    "[1,0,0,7]",    "[0,0,0,-7]",  "[0,0,0,7.5]",
                                         "[0,0,-1,7]", "[0,0,0,null]", "[0,0,0,7,8]", "[0,0"};
    char known[96], both[192];
    text_format(known, sizeof(known), "[\"%s\",\"known\",64,true,4]", metrics[0].name);
    text_format(both, sizeof(both), "[\"novel\",\"known\",64,true,1],%s", known);
    assert_int_equal(count_data(known, "[0,0,0,7]"), 1);
    assert_int_equal(count_data(both, "[0,0,0,1,7]"), 1);
    for (size_t i = 0; i < LENGTH(broken); i++)
        assert_int_equal(count_data(known, broken[i]), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_sample_comes_out_as_it_went_in),
        cmocka_unit_test(a_broken_line_gives_no_value_and_a_newer_metric_is_passed_over),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
