// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/recorder.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"
#include "base/thread.h"
#include "record/archive.h"

#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    COMMIT_PAUSE_MS = 400, /* with the commit itself, well inside the second that a kill may cost */
    BATCH_BYTES = 4 << 20, /* this much is written at once, and a replay waits for it */
    BACKLOG_BYTES_MAX = 256 << 20,
    LAST_PATIENCE_S = 20
};

struct samples {
    VECTOR_OF(struct sample);
};

struct recorder {
    struct output output;
    const struct sysroot *root;
    struct session *session;
    struct watch watch; /* wakes the loop for a warning or the error */
    pthread_t thread;
    bool is_losing, told_of_loss, is_stuck;
    struct archive archive; /* the thread's, while it runs */

    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct samples queue;
    size_t queued_bytes;
    bool running, ending, failed;
    struct strings warnings;
    struct error error;
};

static struct recorder *recorder_of(struct output *output)
{
    return CONTAINER_OF(output, struct recorder, output);
}

static void empty_samples(struct samples *samples)
{
    VECTOR_EACH (sample, samples)
        sample_free(sample);
    VECTOR_FREE(samples);
}

/* Under the lock. Empty at the end. */
static struct samples await_batch(struct recorder *recorder, int64_t earliest_ns)
{
    const struct timespec earliest = clock_timespec(earliest_ns);
    while (!recorder->ending && !recorder->queue.count)
        pthread_cond_wait(&recorder->changed, &recorder->lock);
    while (!recorder->ending && recorder->queued_bytes < BATCH_BYTES &&
           pthread_cond_timedwait(&recorder->changed, &recorder->lock, &earliest) == 0)
        continue;
    const struct samples batch = recorder->queue;
    recorder->queue = (struct samples){0};
    recorder->queued_bytes = 0;
    pthread_cond_broadcast(&recorder->changed);
    return batch;
}

static void *write_batches(void *context)
{
    struct recorder *recorder = context;
    struct archive *archive = &recorder->archive;
    struct samples batch;
    struct error error;
    int64_t earliest_ns = 0;
    pthread_mutex_lock(&recorder->lock);
    while (!recorder->failed && (batch = await_batch(recorder, earliest_ns)).count) {
        pthread_mutex_unlock(&recorder->lock);
        const bool written = archive_write(archive, batch.items, batch.count, &error);
        empty_samples(&batch);
        earliest_ns = clock_now_ns() + COMMIT_PAUSE_MS * NS_PER_MS;
        pthread_mutex_lock(&recorder->lock);
        if (*archive->warning)
            strings_add(&recorder->warnings, archive->warning);
        if (!written)
            recorder->error = error;
        if (!written || *archive->warning)
            eventfd_write(recorder->watch.fd, 1);
        recorder->failed = !written;
        *archive->warning = '\0';
    }
    recorder->running = false;
    pthread_cond_broadcast(&recorder->changed);
    pthread_mutex_unlock(&recorder->lock);
    return NULL;
}

static void report(void *context, short revents)
{
    struct recorder *recorder = context;
    eventfd_t events = 0;
    if (revents)
        eventfd_read(recorder->watch.fd, &events);
    pthread_mutex_lock(&recorder->lock);
    VECTOR_EACH (warning, &recorder->warnings)
        message(MESSAGE_WARNING, "%s", *warning);
    strings_free(&recorder->warnings);
    if (recorder->failed)
        session_fail(recorder->session, &recorder->error);
    pthread_mutex_unlock(&recorder->lock);
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    struct recorder *recorder = recorder_of(output);
    struct run_facts *facts = &recorder->archive.facts;
    *facts = (struct run_facts){.started_ns = clock_wall_ns(),
                                .interval_ns = session->schedule.interval_ns,
                                .burst_ns = session->schedule.burst_ns};
    text_copy(facts->host, sizeof(facts->host), session->monitor.host);
    if (session->feed->is_replay) {
        output->groups = GROUP_BIT(GROUP_COUNT) - 1; /* a copy takes all there is */
    } else {
        sysfs_read(recorder->root, facts->boot_id, sizeof(facts->boot_id),
                   "/proc/sys/kernel/random/boot_id");
        sysfs_read(recorder->root, facts->kernel, sizeof(facts->kernel),
                   "/proc/sys/kernel/osrelease");
        if (!archive_try(recorder->archive.pattern, facts->started_ns, error))
            return false;
    }
    output->is_brief = !session->feed->is_replay;
    recorder->session = session;
    recorder->watch.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    loop_add(session->loop, &recorder->watch);
    recorder->running = true;
    if (recorder->watch.fd >= 0 && thread_start(&recorder->thread, write_batches, recorder))
        return true;
    recorder->running = false;
    return error_set(error, "can't start the recorder; raise 'ulimit -u' and 'ulimit -n'");
}

static void *copy_items(const void *items, size_t count, size_t size, size_t *bytes)
{
    *bytes += count * size;
    return count ? memcpy(memory_resize(NULL, count, size), items, count * size) : NULL;
}

/* Returns its size. */
static size_t copy_sample(struct sample *copy, const struct sample *sample)
{
    size_t bytes = sizeof(*copy);
#define UNSHARE(vector)                                                                            \
    ((vector).items = copy_items((vector).items, (vector).count, sizeof(*(vector).items), &bytes), \
     (vector).capacity = (vector).count)
    *copy = *sample;
    UNSHARE(copy->readings);
    UNSHARE(copy->data);
    UNSHARE(copy->driver_data);
    UNSHARE(copy->processes);
    UNSHARE(copy->notes);
    VECTOR_EACH (reading, &copy->readings) {
        subject_hold(reading->subject);
        reading->problem = reading->problem ? memory_copy_text(reading->problem) : NULL;
    }
    VECTOR_EACH (note, &copy->notes)
        *note = memory_copy_text(*note);
    return bytes;
}

static bool take_sample(struct output *output, struct session *session, const struct sample *sample,
                        struct error *error)
{
    (void)error;
    struct recorder *recorder = recorder_of(output);
    struct sample copy;
    const size_t bytes = copy_sample(&copy, sample);
    copy.baseline |= recorder->is_losing;
    pthread_mutex_lock(&recorder->lock);
    while (session->feed->is_replay && recorder->running && recorder->queued_bytes >= BATCH_BYTES)
        pthread_cond_wait(&recorder->changed, &recorder->lock);
    const bool is_running = recorder->running;
    recorder->is_losing = !is_running || recorder->queued_bytes > BACKLOG_BYTES_MAX;
    if (!recorder->is_losing) {
        VECTOR_PUSH(&recorder->queue, copy);
        recorder->queued_bytes += bytes;
    }
    if (recorder->queue.count == 1 || recorder->queued_bytes >= BATCH_BYTES)
        pthread_cond_broadcast(&recorder->changed);
    pthread_mutex_unlock(&recorder->lock);
    if (recorder->is_losing)
        sample_free(&copy);
    if (recorder->is_losing && is_running && !recorder->told_of_loss)
        message(MESSAGE_WARNING,
                "the recording's disk is %d MB behind; samples are left out until it catches up",
                BACKLOG_BYTES_MAX >> 20);
    recorder->told_of_loss |= recorder->is_losing;
    return true;
}

static bool finish(struct output *output, struct session *session, struct error *error)
{
    (void)session;
    struct recorder *recorder = recorder_of(output);
    const struct timespec until = clock_timespec(clock_now_ns() + LAST_PATIENCE_S * NS_PER_S);
    pthread_mutex_lock(&recorder->lock);
    recorder->ending = true;
    pthread_cond_broadcast(&recorder->changed);
    while (recorder->running &&
           pthread_cond_timedwait(&recorder->changed, &recorder->lock, &until) == 0)
        continue;
    recorder->is_stuck = recorder->running;
    pthread_mutex_unlock(&recorder->lock);
    report(recorder, 0);
    if (recorder->is_stuck)
        return error_set(error, "the disk of %s doesn't answer, so the last samples are missing",
                         recorder->archive.pattern);
    pthread_join(recorder->thread, NULL);
    return true;
}

static void close_recorder(struct output *output)
{
    struct recorder *recorder = recorder_of(output);
    if (recorder->session)
        loop_remove(recorder->session->loop, &recorder->watch);
    if (recorder->is_stuck) {
        thread_note_abandoned();
        return; /* the thread still uses it */
    }
    if (recorder->watch.fd >= 0)
        close(recorder->watch.fd);
    archive_close(&recorder->archive);
    empty_samples(&recorder->queue);
    strings_free(&recorder->warnings);
    free(recorder);
}

struct output *recorder_new(const char *pattern, const struct sysroot *root, struct error *error)
{
    (void)error;
    static const struct output_ops ops = {
        .start = start, .sample = take_sample, .finish = finish, .close = close_recorder};
    struct recorder *recorder = memory_new(1, sizeof(*recorder));
    recorder->output = (struct output){
        .ops = &ops, .slow_groups = (GROUP_BIT(GROUP_COUNT) - 1) & ~GROUP_BIT(GROUP_BURST)};
    recorder->root = root;
    recorder->archive.pattern = pattern;
    recorder->watch =
        (struct watch){.fd = -1, .events = POLLIN, .ready = report, .context = recorder};
    pthread_mutex_init(&recorder->lock, NULL);
    thread_init_condition(&recorder->changed);
    return &recorder->output;
}
