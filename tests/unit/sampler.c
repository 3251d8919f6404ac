// SPDX-License-Identifier: GPL-2.0-or-later
/* The sampler's threads, with probes that hang until they are let go. ThreadSanitizer runs this
 * too. */
#include "unit/unit.h"

#include "base/clock.h"
#include "base/text.h"
#include "sample/sampler.h"

#include <stdatomic.h>
#include <unistd.h>

enum {
    PROBES = 12
};

struct fake {
    struct probe probe;
    char name[8];
    struct subject *subject;
    atomic_bool hangs_in_collect, hangs_in_read, in_use;
    atomic_uint reads, overlaps;
    unsigned delivered;
    bool closed;
};

struct run {
    struct feed_listener listener;
    struct fake fakes[PROBES];
    struct loop *loop;
    struct feed *feed;
    atomic_uint samples;
    unsigned notes;
    bool ended;
};

static void work(struct fake *fake, const atomic_bool *hangs)
{
    fake->overlaps += atomic_exchange(&fake->in_use, true);
    while (*hangs)
        usleep(1000);
    fake->in_use = false;
}

static bool ask(struct probe *probe, const struct tick *tick)
{
    (void)tick;
    static atomic_bool never;
    work(CONTAINER_OF(probe, struct fake, probe), &never);
    return true;
}

static void collect(struct probe *probe, const struct tick *tick)
{
    (void)tick;
    struct fake *fake = CONTAINER_OF(probe, struct fake, probe);
    work(fake, &fake->hangs_in_collect);
}

static void read_fake(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    struct fake *fake = CONTAINER_OF(probe, struct fake, probe);
    work(fake, &fake->hangs_in_read);
    if (!tick->is_burst) {
        fake->reads++;
        sample_add_reading(sample, fake->subject);
    }
}

static void close_fake(struct probe *probe)
{
    CONTAINER_OF(probe, struct fake, probe)->closed = true;
}

static bool on_sample(struct feed_listener *listener, const struct sample *sample)
{
    struct run *run = CONTAINER_OF(listener, struct run, listener);
    VECTOR_EACH (reading, &sample->readings)
        run->fakes[reading->subject->name[0] - 'a'].delivered++;
    run->notes += (unsigned)sample->notes.count;
    run->samples++;
    return true;
}

static void on_end(struct feed_listener *listener, const struct error *error)
{
    CONTAINER_OF(listener, struct run, listener)->ended = !error;
}

static void start(struct run *run, const struct schedule *schedule)
{
    static const struct probe_ops ops = {
        .ask = ask, .collect = collect, .read = read_fake, .close = close_fake};
    struct error error;
    run->listener = (struct feed_listener){.sample = on_sample, .end = on_end};
    run->loop = loop_new(&error);
    run->feed = sampler_new();
    for (int i = 0; i < PROBES; i++) {
        struct fake *fake = &run->fakes[i];
        fake->subject =
            subject_new(SUBJECT_PORT, text_format(fake->name, sizeof(fake->name), "%c", 'a' + i));
        fake->probe = (struct probe){.ops = &ops,
                                     .name = fake->name,
                                     .groups = GROUP_BIT(GROUP_TRAFFIC),
                                     .takes_bursts = true};
        sampler_add(run->feed, &fake->probe);
    }
    assert_true(run->feed->ops->start(run->feed, run->loop, schedule, &run->listener, &error));
}

static void do_nothing(void *context, short revents)
{
    (void)context, (void)revents;
}

static void wait_for_samples(struct run *run, unsigned more)
{
    struct watch wake = {.fd = -1, .ready = do_nothing};
    loop_add(run->loop, &wake);
    for (const unsigned goal = run->samples + more; run->samples < goal && !run->ended;) {
        wake.deadline_ns = clock_now_ns() + 20 * NS_PER_MS;
        loop_step(run->loop);
    }
    loop_remove(run->loop, &wake);
}

static void finish(struct run *run)
{
    run->feed->ops->wind_up(run->feed);
    wait_for_samples(run, 1000);
    assert_true(run->ended);
    run->feed->ops->close(run->feed);
    loop_free(run->loop);
    for (int i = 0; i < PROBES; i++) {
        assert_int_equal(run->fakes[i].overlaps, 0);
        if (run->fakes[i].closed)
            subject_release(run->fakes[i].subject);
    }
}

static void hang_and_recover(struct run *run, const struct schedule *schedule)
{
    start(run, schedule);
    wait_for_samples(run, 3);
    run->fakes[1].hangs_in_collect = run->fakes[2].hangs_in_read = run->fakes[9].hangs_in_read =
        true;
    wait_for_samples(run, 10);
    const unsigned healthy = run->fakes[PROBES - 1].delivered, hung = run->fakes[2].delivered;
    wait_for_samples(run, 50);
    assert_in_range(run->fakes[PROBES - 1].delivered - healthy, 25, 1000);
    assert_int_equal(run->fakes[2].delivered, hung);
    assert_in_range(run->notes, 2, PROBES);
    run->fakes[1].hangs_in_collect = run->fakes[2].hangs_in_read = run->fakes[9].hangs_in_read =
        false;
    wait_for_samples(run, 40);
    assert_in_range(run->fakes[2].delivered - hung, 10, 1000);
    finish(run);
}

TEST(hung_probes_hold_up_no_other_and_come_back)
{
    static struct run runs[3];
    struct schedule schedule = {.interval_ns = 5 * NS_PER_MS, .groups = GROUP_BIT(GROUP_TRAFFIC)};
    hang_and_recover(&runs[0], &schedule);
    schedule.listener_is_brief = true;
    hang_and_recover(&runs[1], &schedule);
    schedule.burst_ns = NS_PER_MS;
    hang_and_recover(&runs[2], &schedule);
}

TEST(sampling_goes_on_while_the_loop_is_held_up)
{
    static struct run run;
    start(&run, &(struct schedule){.interval_ns = NS_PER_MS,
                                   .count = 30,
                                   .groups = GROUP_BIT(GROUP_TRAFFIC),
                                   .listener_is_brief = true});
    for (int tries = 0; run.fakes[0].reads < 3 && tries < 10000; tries++)
        usleep(1000);
    assert_in_range(run.fakes[0].reads, 3, 31);
    assert_int_equal(run.samples, 0);
    wait_for_samples(&run, 1000);
    assert_int_equal(run.samples, 31);
    finish(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hung_probes_hold_up_no_other_and_come_back),
        cmocka_unit_test(sampling_goes_on_while_the_loop_is_held_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
