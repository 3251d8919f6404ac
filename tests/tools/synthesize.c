// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * synthesize FILE SCENE ROWS SAMPLES START INTERVAL_MS: records made-up samples through the real
 * recorder, as fast as it takes them. START is in seconds since 1970. The scenes:
 *   busy  ports under a training job, with all health counters, of which two move each second
 *   wild  every kind of subject, value and mishap; it also prints what a live run would, as CSV
 */
#include "base/text.h"
#include "output/formats.h"
#include "output/stream.h"
#include "record/recorder.h"

#include <stdio.h>
#include <string.h>

enum {
    DRIVER_COUNTERS = 24
};

struct actor {
    struct subject *subject;
    struct link link;
    uint32_t epoch;
    int64_t clock_ns; /* each host has its own */
    uint64_t near[METRIC_COUNT], far[METRIC_COUNT], driver;
};

struct scene {
    struct feed feed;
    struct watch watch;
    struct feed_listener *listener;
    bool is_wild;
    uint64_t number, samples, seed;
    int64_t start_ns, interval_ns;
    VECTOR(struct actor) actors;
    struct sample sample;
};

static uint64_t below(struct scene *scene, uint64_t limit)
{
    scene->seed = scene->seed * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (scene->seed >> 24) % limit;
}

static bool mishap(struct scene *scene)
{
    return scene->is_wild && below(scene, 40) == 0;
}

static void add_actor(struct scene *scene, size_t index)
{
    static const char *const forms[] = {"mlx5_%zu:1", "leaf01:%zu", "gpu17/mlx5_%zu:1", "gpu%zu"};
    static const enum subject_kind kinds[] = {SUBJECT_PORT, SUBJECT_LINK, SUBJECT_PORT,
                                              SUBJECT_GPU};
    const size_t form = scene->is_wild ? index % 4 : 0;
    char name[32];
    struct actor actor = {
        .subject = subject_new(kinds[form], text_format(name, sizeof(name), forms[form], index)),
        .link = {LINK_UP, PHYSICAL_LINK_UP, LAYER_INFINIBAND, SPEED_NDR, 4, 7,
                 link_data_rate(SPEED_NDR, 4)},
        .clock_ns = (form == 2 ? 7 : 3000000) * NS_PER_S};
    subject_set(actor.subject, FACT_HOST, form == 2 ? "gpu17" : NULL);
    subject_set(actor.subject, FACT_NEAREST_PORT, form == 3 ? "mlx5_0:1" : NULL);
    subject_set(actor.subject, FACT_NETDEV,
                form ? NULL : text_format(name, sizeof(name), "ib%zu", index));
    if (form == 3)
        actor.link = (struct link){0};
    for (size_t i = 0; i < TRAFFIC_COUNTERS; i++)
        actor.near[i] = UINT64_C(1) << (metrics[i].unit == UNIT_BYTES ? 54 : 44);
    if (scene->is_wild)
        actor.near[METRIC_TX_BYTES] = UINT64_MAX - 100000000000; /* soon wraps */
    VECTOR_PUSH(&scene->actors, actor);
}

static void put_traffic(struct scene *scene, struct actor *actor)
{
    const uint64_t most_words =
        actor->link.bits_per_s / 32 / 1000 * (uint64_t)(scene->interval_ns / NS_PER_MS);
    const uint64_t words =
        most_words / 100 * (scene->number % 8 < 6 ? 80 : 2) + below(scene, most_words / 20 + 1);
    for (enum metric_id metric = 0; metric <= METRIC_TX_BYTES; metric++) {
        const bool is_bytes = metrics[metric].unit == UNIT_BYTES;
        actor->near[metric] += (words + below(scene, words / 100 + 1)) / (is_bytes ? 1 : 1024);
        if (mishap(scene))
            sample_put_unknown(&scene->sample, metric, VALUE_UNREADABLE);
        else
            sample_put_counter(&scene->sample, metric, actor->near[metric],
                               (struct counter_shape){64, true, is_bytes ? 4 : 1});
    }
}

static void put_health(struct scene *scene, struct actor *actor)
{
    static struct driver_datum drivers[DRIVER_COUNTERS];
    actor->near[METRIC_XMIT_WAIT] += below(scene, 20000);
    actor->driver += below(scene, 500000);
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++) {
        const struct counter_shape shape = {metric == METRIC_XMIT_WAIT ? 64 : 16, true, 1};
        if (metrics[metric].group != GROUP_ERRORS && metrics[metric].group != GROUP_CONGESTION)
            continue;
        actor->near[metric] += mishap(scene) ? below(scene, 9) : 0;
        actor->far[metric] += mishap(scene) ? below(scene, 9) : 0;
        sample_put_counter(&scene->sample, metric, actor->near[metric], shape);
        if (actor->subject->kind == SUBJECT_LINK)
            sample_put_datum(&scene->sample, (struct datum){.raw = actor->far[metric],
                                                            .metric = (uint8_t)metric,
                                                            .shape = shape,
                                                            .is_far = true});
    }
    for (size_t i = 0; i < (scene->is_wild ? 2 : DRIVER_COUNTERS); i++) {
        if (!*drivers[i].name)
            text_format(drivers[i].name, sizeof(drivers[i].name), "driver_counter_%zu", i);
        drivers[i].reading = (uint32_t)scene->sample.readings.count - 1;
        drivers[i].raw = i ? i % 3 * 1000 : actor->driver;
        VECTOR_PUSH(&scene->sample.driver_data, drivers[i]);
    }
}

static void put_levels(struct scene *scene, enum metric_group group)
{
    for (enum metric_id metric = 0; metric < METRIC_COUNT; metric++)
        if (metrics[metric].group == group && metrics[metric].kind != KIND_TEXT)
            sample_put_gauge(&scene->sample, metric,
                             below(scene, 3) ? (double)below(scene, 700) / 7 : 0);
}

static void suffer_mishaps(struct scene *scene, struct actor *actor)
{
    if (mishap(scene))
        actor->epoch++;
    if (mishap(scene))
        memset(actor->near, 0, sizeof(actor->near));
    if (mishap(scene))
        actor->near[METRIC_SYMBOL_ERRORS] = UINT16_MAX;
    if (mishap(scene) && actor->subject->kind != SUBJECT_GPU) {
        actor->link.state = below(scene, 3) ? LINK_UP : LINK_DOWN;
        actor->link.lanes = below(scene, 2) ? 4 : 1;
        actor->link.bits_per_s =
            actor->link.state == LINK_UP ? link_data_rate(SPEED_NDR, actor->link.lanes) : 0;
    }
}

static void put_reading(struct scene *scene, struct actor *actor)
{
    suffer_mishaps(scene, actor);
    struct reading *reading = sample_add_reading(&scene->sample, actor->subject);
    reading->link = actor->link;
    reading->epoch = actor->epoch;
    reading->before_ns = actor->clock_ns + (int64_t)scene->number * scene->interval_ns +
                         (int64_t)below(scene, 90000);
    reading->after_ns = reading->before_ns + 40000 + (int64_t)below(scene, 9000);
    if (mishap(scene))
        sample_put_problem(&scene->sample, "it's \"odd\"; see 'dmesg'");
    if (actor->subject->kind == SUBJECT_GPU) {
        put_levels(scene, GROUP_GPU);
        return;
    }
    put_traffic(scene, actor);
    if (scene->is_wild)
        put_levels(scene, GROUP_BURST);
    if (!scene->is_wild || scene->number % 3 == 0)
        put_health(scene, actor);
}

/* Where nothing is printed, the model would only make a long recording take twice the time. */
static bool deliver(struct scene *scene)
{
    struct session *session = CONTAINER_OF(scene->listener, struct session, listener);
    struct output *recorder = session->outputs.items[0];
    if (scene->is_wild || !session->measured)
        return scene->listener->sample(scene->listener, &scene->sample);
    return recorder->ops->sample(recorder, session, &scene->sample, &session->error);
}

static void play(void *context, short revents)
{
    (void)revents;
    struct scene *scene = context;
    struct sample *sample = &scene->sample;
    for (bool wanted = true; wanted && scene->number <= scene->samples; scene->number++) {
        sample_clear(sample);
        sample->wall_ns = scene->start_ns + (int64_t)scene->number * scene->interval_ns +
                          (int64_t)below(scene, 200000);
        sample->baseline = !scene->number;
        VECTOR_EACH (actor, &scene->actors)
            if (!mishap(scene))
                put_reading(scene, actor);
        sample->has_processes = !scene->is_wild || scene->number % 2 == 0;
        for (uint32_t i = 0; sample->has_processes && i < scene->number / 50 % 3 * scene->is_wild;
             i++)
            VECTOR_PUSH(&sample->processes,
                        (struct process){"mlx5_0:1", 4711 + i, 16, "o'neil", "train.py", "job 42"});
        wanted = deliver(scene);
    }
    scene->listener->end(scene->listener, NULL);
}

static bool start(struct feed *feed, struct loop *loop, const struct schedule *schedule,
                  struct feed_listener *listener, struct error *error)
{
    (void)schedule, (void)error;
    struct scene *scene = CONTAINER_OF(feed, struct scene, feed);
    scene->listener = listener;
    scene->watch = (struct watch){-1, 0, 1, play, scene};
    loop_add(loop, &scene->watch);
    return true;
}

static void close_scene(struct feed *feed)
{
    struct scene *scene = CONTAINER_OF(feed, struct scene, feed);
    VECTOR_EACH (actor, &scene->actors)
        subject_release(actor->subject);
    VECTOR_FREE(&scene->actors);
    sample_free(&scene->sample);
}

static bool run(struct session *session, const struct scene *scene, const char *path,
                struct error *error)
{
    static const struct sysroot root = {.path = ""};
    static struct style style;
    struct output *recorder = recorder_new(path, &root, error);
    if (!recorder)
        return false;
    session_add_output(session, recorder);
    session->schedule.interval_ns = scene->interval_ns;
    text_copy(session->monitor.host, sizeof(session->monitor.host), "synthetic");
    for (enum metric_group group = 0; group < GROUP_COUNT; group++)
        columns_add_group(&style.columns, group);
    if (scene->is_wild)
        session_add_output(session, stream_new(format_by_choice(FORMAT_CSV, error), &style, false));
    return session_run(session, error);
}

int main(int argc, char **argv)
{
    static const struct feed_ops ops = {.start = start, .close = close_scene};
    static struct scene scene = {.feed = {.ops = &ops, .is_replay = true}};
    struct error error = {.text =
                              "usage: synthesize FILE busy|wild ROWS SAMPLES START INTERVAL_MS"};
    uint64_t rows = 0, start_s = 0, interval_ms = 0;
    struct session session = {0};
    bool done = argc == 7 && number_parse_u64(argv[3], &rows) &&
                number_parse_u64(argv[4], &scene.samples) && number_parse_u64(argv[5], &start_s) &&
                number_parse_u64(argv[6], &interval_ms) && session_init(&session, &error) &&
                session_set_feed(&session, &scene.feed, &error);
    scene.is_wild = done && strcmp(argv[2], "wild") == 0;
    scene.start_ns = (int64_t)start_s * NS_PER_S;
    scene.interval_ns = (int64_t)interval_ms * NS_PER_MS;
    for (size_t i = 0; done && i < rows; i++)
        add_actor(&scene, i);
    done = done && run(&session, &scene, argv[1], &error);
    session_free(&session);
    if (!done)
        fprintf(stderr, "%s\n", error.text);
    return !done;
}
