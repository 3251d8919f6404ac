// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/courier.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/thread.h"

#include <string.h>

struct letter {
    struct letter *next;
    int tag;
    char text[];
};

struct courier {
    struct courier_plan plan;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    struct letter *first, *last;
    size_t waiting_bytes;
    int64_t busy_since_ns; /* 0 between deliveries */
    bool is_stopping, is_abandoned, has_failed;
    struct error error;
};

static struct letter *take_letter(struct courier *courier)
{
    struct letter *letter = courier->first;
    courier->first = letter->next;
    courier->waiting_bytes -= strlen(letter->text);
    return letter;
}

static void drop_letters(struct courier *courier)
{
    while (courier->first)
        free(take_letter(courier));
}

static void release(struct courier *courier)
{
    drop_letters(courier);
    free((void *)courier->plan.address);
    free(courier);
}

static void deliver_next(struct courier *courier)
{
    struct letter *letter = take_letter(courier);
    struct error error = {0};
    courier->busy_since_ns = clock_now_ns();
    pthread_mutex_unlock(&courier->lock);
    const bool done =
        courier->plan.deliver(courier->plan.address, letter->tag, letter->text, &error);
    free(letter);
    pthread_mutex_lock(&courier->lock);
    courier->busy_since_ns = 0;
    courier->has_failed = !done;
    courier->error = error;
    pthread_cond_broadcast(&courier->changed);
}

static void *serve(void *argument)
{
    struct courier *courier = argument;
    pthread_mutex_lock(&courier->lock);
    while (!courier->is_stopping)
        if (courier->first && !courier->has_failed)
            deliver_next(courier);
        else
            pthread_cond_wait(&courier->changed, &courier->lock);
    const bool is_abandoned = courier->is_abandoned;
    pthread_mutex_unlock(&courier->lock);
    if (is_abandoned)
        release(courier);
    return NULL;
}

struct courier *courier_start(const struct courier_plan *plan, struct error *error)
{
    struct courier *courier = memory_new(1, sizeof(*courier));
    void *address = memory_new(1, plan->address_size);
    courier->plan = *plan;
    courier->plan.address =
        plan->address ? memcpy(address, plan->address, plan->address_size) : address;
    pthread_mutex_init(&courier->lock, NULL);
    thread_init_condition(&courier->changed);
    if (thread_start(&courier->thread, serve, courier))
        return courier;
    release(courier);
    thread_explain_failure(error);
    return NULL;
}

bool courier_send(struct courier *courier, int tag, const char *text)
{
    const size_t length = strlen(text);
    pthread_mutex_lock(&courier->lock);
    if (courier->plan.only_latest)
        drop_letters(courier);
    const bool has_room = courier->waiting_bytes <= (size_t)COURIER_BACKLOG_MB << 20;
    if (has_room) {
        struct letter *letter = memory_new(1, sizeof(*letter) + length + 1);
        letter->tag = tag;
        memcpy(letter->text, text, length + 1);
        *(courier->first ? &courier->last->next : &courier->first) = letter;
        courier->last = letter;
        courier->waiting_bytes += length;
    }
    pthread_cond_broadcast(&courier->changed);
    pthread_mutex_unlock(&courier->lock);
    return has_room;
}

bool courier_check(struct courier *courier, struct error *error)
{
    pthread_mutex_lock(&courier->lock);
    const bool has_failed = courier->has_failed;
    if (has_failed)
        *error = courier->error;
    pthread_mutex_unlock(&courier->lock);
    return !has_failed;
}

static bool hangs(const struct courier *courier)
{
    return courier->busy_since_ns &&
           clock_now_ns() - courier->busy_since_ns >= COURIER_PATIENCE_S * NS_PER_S;
}

bool courier_hangs(struct courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    const bool result = hangs(courier);
    pthread_mutex_unlock(&courier->lock);
    return result;
}

bool courier_drain(struct courier *courier)
{
    pthread_mutex_lock(&courier->lock);
    while (!hangs(courier) && !courier->has_failed && (courier->first || courier->busy_since_ns)) {
        const struct timespec until = clock_timespec(clock_now_ns() + 100 * NS_PER_MS);
        pthread_cond_timedwait(&courier->changed, &courier->lock, &until);
    }
    const bool is_idle = !courier->busy_since_ns;
    pthread_mutex_unlock(&courier->lock);
    return is_idle;
}

void courier_stop(struct courier *courier)
{
    if (!courier)
        return;
    pthread_mutex_lock(&courier->lock);
    const pthread_t thread = courier->thread;
    const bool is_busy = courier->is_abandoned = courier->busy_since_ns != 0;
    courier->is_stopping = true;
    pthread_cond_broadcast(&courier->changed);
    pthread_mutex_unlock(&courier->lock);
    if (is_busy) {
        pthread_detach(thread);
        thread_note_abandoned();
        return;
    }
    pthread_join(thread, NULL);
    release(courier);
}
