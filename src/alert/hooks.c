// SPDX-License-Identifier: GPL-2.0-or-later
#include "alert/hooks.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/message.h"
#include "base/number.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    RUNNING_MAX = 8,
    WAITING_MAX = 10000
};
#define END_PATIENCE_NS (5 * NS_PER_S)
#define INTERRUPT_PATIENCE_NS NS_PER_S

struct call {
    uint64_t key;
    struct strings environment;
};

struct runner {
    struct hooks *hooks;
    struct child child;
    struct watch watch;
    uint64_t key;
    bool busy, killed;
};

struct hooks {
    struct loop *loop;
    struct hook_setup setup;
    struct runner runners[RUNNING_MAX];
    VECTOR(struct call) waiting;
    size_t busy_count, dropped_count;
    int64_t progress_ns; /* when one last ended by itself */
    int told_status;
};

static bool is_running(const struct hooks *hooks, uint64_t key)
{
    for (size_t i = 0; i < RUNNING_MAX; i++)
        if (hooks->runners[i].busy && hooks->runners[i].key == key)
            return true;
    return false;
}

static void start_call(struct hooks *hooks, struct call *call)
{
    struct runner *runner = hooks->runners;
    struct error error;
    while (runner->busy)
        runner++;
    VECTOR_PUSH(&call->environment, NULL);
    const int output = hooks->setup.silent ? CHILD_NULL : STDERR_FILENO;
    const struct child_setup setup = {
        .argv = (const char *const[]){"/bin/sh", "-c", hooks->setup.command, NULL},
        .environment = (const char *const *)call->environment.items,
        .input = CHILD_NULL,
        .output = output,
        .errors = output,
        .own_group = true};
    if (child_start(&runner->child, &setup, &error)) {
        runner->busy = true;
        runner->killed = false;
        runner->key = call->key;
        runner->watch.fd = runner->child.exit_fd;
        runner->watch.deadline_ns = clock_now_ns() + hooks->setup.timeout_ns;
        loop_add(hooks->loop, &runner->watch);
        hooks->busy_count++;
    } else {
        message(MESSAGE_WARNING, "--on-alert: %s", error.text);
    }
    strings_free(&call->environment);
}

static void start_waiting(struct hooks *hooks)
{
    size_t kept = 0;
    if (hooks->busy_count == RUNNING_MAX)
        return;
    VECTOR_EACH (call, &hooks->waiting) {
        if (hooks->busy_count < RUNNING_MAX && !is_running(hooks, call->key))
            start_call(hooks, call);
        else
            hooks->waiting.items[kept++] = *call;
    }
    hooks->waiting.count = kept;
}

static void on_ready(void *context, short revents)
{
    struct runner *runner = context;
    struct hooks *hooks = runner->hooks;
    char time[NUMBER_TEXT_SIZE];
    if (!revents) {
        kill(-runner->child.pid, SIGKILL);
        runner->killed = true;
        message(MESSAGE_WARNING, "the --on-alert command was killed after %s; see --alert-timeout",
                number_format_duration(time, hooks->setup.timeout_ns));
        return;
    }
    loop_remove(hooks->loop, &runner->watch);
    const int status = child_finish(&runner->child);
    if (!runner->killed) {
        if (status && status != hooks->told_status)
            message(MESSAGE_WARNING, "the --on-alert command failed with status %d", status);
        hooks->told_status = status;
        hooks->progress_ns = clock_now_ns();
    }
    runner->busy = false;
    hooks->busy_count--;
    start_waiting(hooks);
}

struct hooks *hooks_new(struct loop *loop, const struct hook_setup *setup)
{
    struct hooks *hooks = memory_new(1, sizeof(*hooks));
    hooks->loop = loop;
    hooks->setup = *setup;
    for (struct runner *runner = hooks->runners; runner < hooks->runners + RUNNING_MAX; runner++)
        *runner = (struct runner){
            .hooks = hooks, .watch = {.events = POLLIN, .ready = on_ready, .context = runner}};
    return hooks;
}

void hooks_add(struct hooks *hooks, uint64_t key, struct strings *environment)
{
    if (hooks->waiting.count == WAITING_MAX) {
        if (!hooks->dropped_count++)
            message(
                MESSAGE_WARNING,
                "%d alerts wait for the --on-alert command; it misses new ones until it catches up",
                WAITING_MAX);
        strings_free(environment);
        return;
    }
    struct call call = {key, *environment};
    if (hooks->busy_count < RUNNING_MAX && !is_running(hooks, key))
        start_call(hooks, &call);
    else
        VECTOR_PUSH(&hooks->waiting, call);
}

static void wake(void *context, short revents)
{
    (void)context, (void)revents;
}

void hooks_drain(struct hooks *hooks, const bool *interrupted)
{
    struct watch timer = {.fd = -1, .ready = wake};
    const int64_t start_ns = hooks->progress_ns = clock_now_ns();
    loop_add(hooks->loop, &timer);
    while (hooks->busy_count) {
        timer.deadline_ns =
            *interrupted ? start_ns + INTERRUPT_PATIENCE_NS : hooks->progress_ns + END_PATIENCE_NS;
        if (clock_now_ns() >= timer.deadline_ns)
            break;
        loop_step(hooks->loop);
    }
    loop_remove(hooks->loop, &timer);
}

void hooks_free(struct hooks *hooks)
{
    if (!hooks)
        return;
    const size_t missed_count = hooks->waiting.count + hooks->dropped_count;
    if (hooks->busy_count || missed_count)
        message(
            MESSAGE_WARNING,
            "the --on-alert command was too slow: %zu of its runs were killed, and %zu never began",
            hooks->busy_count, missed_count);
    for (struct runner *runner = hooks->runners; runner < hooks->runners + RUNNING_MAX; runner++) {
        loop_remove(hooks->loop, &runner->watch);
        if (runner->busy) {
            kill(-runner->child.pid, SIGKILL);
            child_abandon(&runner->child);
        }
    }
    VECTOR_EACH (call, &hooks->waiting)
        strings_free(&call->environment);
    VECTOR_FREE(&hooks->waiting);
    free(hooks);
}
