// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/round.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"
#include "bench/log.h"

#include <math.h>
#include <string.h>

#define LAUNCH_MARGIN_NS (120 * NS_PER_S)
#define SERVER_PATIENCE_NS (10 * NS_PER_S)
#define LAST_WORDS_NS NS_PER_S

enum {
    OUTPUT_BYTES_MAX = 64 << 20
};

struct round {
    struct crew *crew;
    struct tasks *tasks;
    const char *title;
    bool is_of_servers; /* each of the round's two shifts listens through one of these */
    bool is_late;
};

struct task *tasks_add(struct tasks *tasks, size_t host)
{
    VECTOR_PUSH(tasks, (struct task){.host = host, .numa = -1, .status = -1, .rx = NAN, .tx = NAN});
    return &tasks->items[tasks->count - 1];
}

static void on_line(void *context, size_t host, const struct line_fields *fields)
{
    const struct round *round = context;
    const char *verb = fields->items[0];
    const size_t id = (size_t)protocol_integer(fields->items[1]);
    if (id >= round->tasks->count || round->tasks->items[id].host != host)
        return;
    struct task *task = &round->tasks->items[id];
    if (strcmp(verb, "out") == 0 && task->output.length < OUTPUT_BYTES_MAX) {
        buffer_format(&task->output, "%s\n", fields->items[2]);
    } else if (strcmp(verb, "listening") == 0) {
        task->port = (uint16_t)protocol_integer(fields->items[2]);
    } else if (strcmp(verb, "counters") == 0 && task->metered) {
        task->rx = protocol_number(fields->items[2]);
        task->tx = protocol_number(fields->items[3]);
        text_make_safe(text_copy(task->errors, sizeof(task->errors), fields->items[4]));
    } else if (strcmp(verb, "done") == 0) {
        task->status = protocol_integer(fields->items[2]);
        task->is_done = true;
    }
}

static void on_ended(void *context, size_t host, const char *problem)
{
    const struct round *round = context;
    VECTOR_EACH (task, round->tasks) {
        if (task->host != host || task->is_server != round->is_of_servers || task->is_done)
            continue;
        task->is_done = true;
        task->problem = memory_copy_text(*problem ? problem : "its report is incomplete");
    }
}

static struct shift *start(struct round *round, struct error *error)
{
    const struct bench_job *job = round->crew->job;
    struct buffer *orders = crew_new_orders(round->crew);
    for (size_t id = 0; id < round->tasks->count; id++) {
        struct task *task = &round->tasks->items[id];
        const struct task *server = id && task[-1].is_server ? task - 1 : NULL;
        if (task->is_server != round->is_of_servers)
            continue;
        task->is_done = server && (server->is_done || !server->port);
        if (task->is_done)
            continue;
        struct buffer *order = crew_add_order(round->crew, orders, task->host, "task");
        protocol_add_number(order, (double)id);
        protocol_add_number(order, task->is_server ? (double)job->first_port : 0);
        protocol_add(order, task->metered ? task->metered : "");
        protocol_add_number(order, task->numa);
        protocol_add_number(order, fmin((double)job->timeout_ns / NS_PER_MS, INT32_MAX));
        VECTOR_EACH (word, &task->argv) {
            if (server && strcmp(*word, PORT_PLACEHOLDER) == 0)
                protocol_add_number(order, server->port);
            else
                protocol_add(order, *word);
        }
    }
    const int64_t timeout_ns =
        (job->timeout_ns + LAUNCH_MARGIN_NS) * (round->is_of_servers ? 2 : 1);
    return shift_start(round->crew, orders, timeout_ns,
                       &(struct shift_listener){on_line, on_ended, round}, error);
}

static bool is_starting(const struct task *task)
{
    return task->is_server && !task->is_done && !task->port;
}

static bool is_running(const struct task *task)
{
    return !task->is_server && !task->is_done;
}

static bool is_ending(const struct task *task)
{
    return task->is_server && !task->is_done && task[1].status == 0;
}

static bool is_left(const struct task *task)
{
    return !task->is_done;
}

static void await(struct round *round, bool (*is_awaited)(const struct task *), const char *what)
{
    char text[80];
    message_progress(text_format(text, sizeof(text), "%s: %s", round->title, what));
    VECTOR_EACH (task, round->tasks)
        while (is_awaited(task) && !round->crew->interrupted && !round->is_late)
            loop_step(round->crew->loop);
}

static void on_late(void *context, short revents)
{
    (void)revents;
    ((struct round *)context)->is_late = true;
}

bool round_run(struct crew *crew, struct tasks *tasks, const char *title, struct error *error)
{
    struct round of_servers = {crew, tasks, title, true, false};
    struct round of_clients = {crew, tasks, title, false, false};
    struct watch timer = {-1, 0, 0, on_late, &of_servers};
    struct shift *servers = start(&of_servers, error), *clients = NULL;
    if (servers)
        await(&of_servers, is_starting, "starting the servers");
    if (servers && !crew->interrupted)
        clients = start(&of_clients, error);
    const bool started = clients != NULL;
    if (started) {
        await(&of_clients, is_running, "running");
        timer.deadline_ns = clock_now_ns() + SERVER_PATIENCE_NS;
        loop_add(crew->loop, &timer);
        await(&of_servers, is_ending, "ending");
        /* A server whose client failed may wait for ever, or be about to say why. */
        timer.deadline_ns = clock_now_ns() + LAST_WORDS_NS;
        await(&of_servers, is_left, "ending");
        loop_remove(crew->loop, &timer);
    }
    shift_close(clients);
    shift_close(servers);
    message_progress("");
    bench_log_add_round(crew, tasks, title);
    return crew->interrupted ? error_set(error, "interrupted") : started;
}

bool task_check(const struct task *task, const struct crew *crew, const char *program,
                const char *remedy, struct error *error)
{
    const char *host = crew->names.items[task->host];
    char duration[NUMBER_TEXT_SIZE];
    if (task->problem)
        return error_set(error, "%s: %s", host, task->problem);
    if (task->status == STATUS_TIMED_OUT || task->status < 0)
        return error_set(error, "%s on %s didn't %s within %s (--timeout)", program, host,
                         task->is_server && !task->port ? "listen" : "end",
                         number_format_duration(duration, crew->job->timeout_ns));
    if (task->status == STATUS_NOT_FOUND)
        return error_set(error, "%s on %s: a program is missing; %s", program, host, remedy);
    if (task->output.length >= OUTPUT_BYTES_MAX)
        return error_set(error, "%s on %s printed over %d MB; turn its debugging off", program,
                         host, OUTPUT_BYTES_MAX >> 20);
    return !task->status ||
           error_set(error, "%s on %s failed with exit status %d", program, host, task->status);
}

void tasks_free(struct tasks *tasks)
{
    VECTOR_EACH (task, tasks) {
        strings_free(&task->argv);
        buffer_free(&task->output);
        free(task->problem);
    }
    VECTOR_FREE(tasks);
}
