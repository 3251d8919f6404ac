// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs the tools side by side, each until its deadline, and passes on their output. */
#include "bench/worker.h"

#include "base/clock.h"
#include "base/lines.h"
#include "base/text.h"
#include "bench/meter.h"
#include "bench/placement.h"
#include "cluster/descendants.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#define LOOK_GAP_NS (20 * NS_PER_MS)
#define KILL_GRACE_NS NS_PER_S

enum order_field {
    ORDER_ID = 1,
    ORDER_FIRST_PORT,
    ORDER_METERED,
    ORDER_NUMA,
    ORDER_TIMEOUT_MS,
    ORDER_ARGUMENTS
};

enum {
    COUNTER_SAMPLES = 4 /* between two reports of the counters */
};

struct duty {
    const struct line_fields *order;
    struct child child;
    struct lines output;
    struct watch output_watch, exit_watch;
    uint16_t awaited_port; /* until the server listens */
    int status;
    uint64_t last_sample; /* the meter's sample with which it is over; 0 while it runs */
    uint64_t reported_sample;
    const struct meter *meter;
    bool is_late, is_over;
};

static void start_line(struct buffer *line, const char *verb, const struct duty *duty)
{
    buffer_add(line, verb);
    protocol_add(line, duty->order->items[ORDER_ID]);
}

static void send_text(const struct duty *duty, const char *text)
{
    struct buffer line = {0};
    start_line(&line, "out", duty);
    protocol_add(&line, text);
    protocol_send(&line);
}

static void send_number(const struct duty *duty, const char *verb, int number)
{
    struct buffer line = {0};
    start_line(&line, verb, duty);
    protocol_add_number(&line, number);
    protocol_send(&line);
}

static void send_counters(struct duty *duty)
{
    const struct meter_gauge *gauge = meter_find(duty->meter, duty->order->items[ORDER_METERED]);
    struct buffer line = {0}, errors = {0};
    duty->reported_sample = duty->meter->samples;
    if (!gauge)
        return;
    meter_list_errors(duty->meter, gauge->name, &errors);
    start_line(&line, "counters", duty);
    protocol_add_number(&line, meter_sustained(&gauge->rx));
    protocol_add_number(&line, meter_sustained(&gauge->tx));
    protocol_add(&line, buffer_text(&errors));
    protocol_send(&line);
    buffer_free(&errors);
}

static bool relay(struct duty *duty)
{
    const bool has_more = lines_fill(&duty->output) > 0;
    for (char *text = NULL; (text = lines_take(&duty->output));) {
        for (char *tab = text; (tab = strchr(tab, '\t'));)
            *tab = ' ';
        send_text(duty, text_make_safe(text));
    }
    if (duty->output.ended)
        duty->output_watch.fd = -1;
    return has_more;
}

static void on_output(void *context, short revents)
{
    (void)revents;
    relay(context);
}

static void on_exit_or_deadline(void *context, short revents)
{
    struct duty *duty = context;
    if (!revents) {
        kill(-duty->child.pid, duty->is_late ? SIGKILL : SIGTERM);
        duty->exit_watch.deadline_ns = duty->is_late ? 0 : clock_now_ns() + KILL_GRACE_NS;
        duty->is_late = true;
        return;
    }
    duty->exit_watch = (struct watch){.fd = -1};
    kill(-duty->child.pid, SIGKILL);
    duty->status = child_finish(&duty->child);
    while (relay(duty))
        continue;
    duty->output_watch.fd = -1;
    duty->awaited_port = 0;
    duty->last_sample = duty->meter->samples + 1;
}

static void start(struct worker *worker, struct duty *duty, uint16_t port)
{
    const struct line_fields *order = duty->order;
    const char *argv[LINE_FIELDS_MAX] = {0};
    char port_text[8];
    struct error error;
    int fds[2] = {-1, -1};
    for (size_t i = ORDER_ARGUMENTS; i < order->count; i++)
        argv[i - ORDER_ARGUMENTS] = port && strcmp(order->items[i], PORT_PLACEHOLDER) == 0
                                        ? text_format(port_text, sizeof(port_text), "%u", port)
                                        : order->items[i];
    const bool piped = (argv[0] && pipe2(fds, O_CLOEXEC) == 0) ||
                       error_set(&error, "can't start it: %s; see 'ulimit -n'", strerror(errno));
    const struct child_setup setup = {.argv = argv,
                                      .input = CHILD_NULL,
                                      .output = fds[1],
                                      .errors = fds[1],
                                      .own_group = true,
                                      .orphan_signal = SIGKILL};
    duty->output.fd = fds[0];
    if (piped && placement_start(worker->root, protocol_integer(order->items[ORDER_NUMA]),
                                 &duty->child, &setup, &error)) {
        const int64_t timeout_ns = protocol_integer(order->items[ORDER_TIMEOUT_MS]) * NS_PER_MS;
        fcntl(fds[0], F_SETFL, O_NONBLOCK);
        duty->awaited_port = port;
        duty->output_watch = (struct watch){fds[0], POLLIN, 0, on_output, duty};
        duty->exit_watch = (struct watch){duty->child.exit_fd, POLLIN, clock_now_ns() + timeout_ns,
                                          on_exit_or_deadline, duty};
        loop_add(worker->loop, &duty->output_watch);
        loop_add(worker->loop, &duty->exit_watch);
    } else {
        duty->status = errno == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_FOUND - 1;
        duty->last_sample = 1;
        send_text(duty, error.text);
    }
    close(fds[1]);
}

/* Returns whether it goes on. */
static bool tend(struct duty *duty)
{
    const struct meter *meter = duty->meter;
    if (duty->awaited_port && !duty->is_late && placement_is_listening(duty->awaited_port)) {
        send_number(duty, "listening", duty->awaited_port);
        duty->awaited_port = 0;
        duty->exit_watch.deadline_ns =
            0; /* it waits for its client, and the launch has a deadline */
    }
    const bool ends =
        duty->last_sample && (meter->has_ended || meter->samples >= duty->last_sample);
    if (!duty->is_over && (ends || meter->samples >= duty->reported_sample + COUNTER_SAMPLES))
        send_counters(duty);
    if (!duty->is_over && ends)
        send_number(duty, "done", duty->is_late ? STATUS_TIMED_OUT : duty->status);
    duty->is_over = ends;
    return !ends;
}

static void wake_up(void *context, short revents)
{
    (void)context, (void)revents;
}

static void run(struct worker *worker, struct duty *duties, size_t count)
{
    struct watch timer = {.fd = -1, .ready = wake_up};
    int next_port = 0;
    for (size_t i = 0; i < count; i++) {
        const int first = protocol_integer(duties[i].order->items[ORDER_FIRST_PORT]);
        const uint16_t port =
            first > 0 ? placement_find_port((uint32_t)(first > next_port ? first : next_port)) : 0;
        next_port = port ? port + 1 : next_port;
        start(worker, &duties[i], port);
    }
    loop_add(worker->loop, &timer);
    while (!worker->is_stopping && !ferror(stdout)) {
        bool goes_on = false;
        for (size_t i = 0; i < count; i++) {
            goes_on |= tend(&duties[i]);
            if (duties[i].awaited_port && !timer.deadline_ns)
                timer.deadline_ns = clock_now_ns() + LOOK_GAP_NS;
        }
        if (!goes_on)
            break;
        loop_step(worker->loop);
    }
    loop_remove(worker->loop, &timer);
}

bool worker_run_tasks(struct worker *worker, const struct line_fields *orders, size_t count,
                      struct error *error)
{
    struct duty *duties = memory_new(count, sizeof(*duties));
    struct meter meter = {0};
    for (size_t i = 0; i < count; i++) {
        duties[i] = (struct duty){
            .order = &orders[i], .meter = &meter, .output.fd = -1, .child.exit_fd = -1};
        meter_add(&meter, worker->root, orders[i].items[ORDER_METERED]);
    }
    descendants_adopt();
    const bool good = meter_start(&meter, worker->loop, error);
    while (good && !meter.has_ended && !meter.samples && !worker->is_stopping)
        loop_step(worker->loop);
    if (good && !worker->is_stopping)
        run(worker, duties, count);
    for (size_t i = 0; i < count; i++) {
        loop_remove(worker->loop, &duties[i].output_watch);
        loop_remove(worker->loop, &duties[i].exit_watch);
        if (duties[i].child.pid > 0)
            kill(-duties[i].child.pid, SIGTERM);
        child_abandon(&duties[i].child);
    }
    descendants_end(KILL_GRACE_NS);
    for (size_t i = 0; i < count; i++) {
        close(duties[i].output.fd);
        lines_free(&duties[i].output);
    }
    meter_free(&meter);
    free(duties);
    return good;
}
