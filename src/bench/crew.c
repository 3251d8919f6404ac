// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/crew.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/lines.h"
#include "base/text.h"
#include "bench/worker.h"
#include "cluster/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    PAYLOAD_BYTES = 48 << 10, /* what every launcher carries, with room for encoding */
    STOP_PATIENCE_MS = 5000
};

/* The hosts of one launch. */
struct batch {
    struct shift *shift;
    struct hostlist hosts;
    VECTOR(size_t) places; /* in the crew */
    struct launch_listener listener;
    struct launch *launch;
};

struct shift {
    struct crew *crew;
    struct shift_listener listener;
    VECTOR(struct batch *) batches;
    size_t running;
    /* Without a cluster, the worker is a child: */
    struct child child;
    struct lines output;
    struct watch watch;
    struct outcome outcome;
};

static void on_interrupt(void *context, const siginfo_t *signal)
{
    (void)signal;
    ((struct crew *)context)->interrupted = true;
}

bool crew_open(struct crew *crew, const struct bench_job *job, struct error *error)
{
    char own[HOST_NAME_MAX + 1] = "";
    *crew = (struct crew){.job = job, .loop = loop_new(error)};
    for (size_t i = 0; job->cluster && i < job->cluster->hosts.names.count; i++)
        strings_add(&crew->names, job->cluster->hosts.names.items[i]);
    if (!job->cluster) {
        gethostname(own, sizeof(own) - 1);
        strings_add(&crew->names, text_make_word(own));
    }
    if (crew->loop)
        loop_on_interrupt(crew->loop, on_interrupt, crew);
    return crew->loop != NULL;
}

void crew_close(struct crew *crew)
{
    loop_free(crew->loop);
    strings_free(&crew->names);
}

struct buffer *crew_new_orders(const struct crew *crew)
{
    return memory_new(crew->names.count, sizeof(struct buffer));
}

struct buffer *crew_add_order(const struct crew *crew, struct buffer *orders, size_t host,
                              const char *verb)
{
    buffer_format(&orders[host], "\n%s\t%s", crew->names.items[host], verb);
    return &orders[host];
}

static void pass_line(struct shift *shift, size_t host, char *text)
{
    const struct line_fields fields = protocol_split(text);
    shift->listener.line(shift->listener.context, host, &fields);
}

static void on_line(void *context, size_t host, char *text)
{
    const struct batch *batch = context;
    pass_line(batch->shift, batch->places.items[host], text);
}

static void on_ended(void *context, size_t host, const struct outcome *outcome)
{
    const struct batch *batch = context;
    batch->shift->running--;
    batch->shift->listener.ended(batch->shift->listener.context, batch->places.items[host],
                                 outcome->text);
}

/* Takes hosts from `*host` on, as many as one payload holds the orders of. */
static bool launch_batch(struct shift *shift, const struct buffer *orders, size_t *host,
                         int64_t timeout_ns, struct error *error)
{
    static const char *const arguments[] = {"bench", WORKER_OPERAND, NULL};
    const struct crew *crew = shift->crew;
    struct batch *batch = memory_new(1, sizeof(*batch));
    struct buffer payload = {0};
    bool good = true;
    *batch = (struct batch){.shift = shift, .listener = {NULL, on_line, NULL, on_ended, batch}};
    VECTOR_PUSH(&shift->batches, batch);
    for (; good && *host < crew->names.count && payload.length < PAYLOAD_BYTES; ++*host) {
        if (!orders[*host].length)
            continue;
        buffer_add(&payload, buffer_text(&orders[*host]));
        VECTOR_PUSH(&batch->places, *host);
        good = hostlist_parse(&batch->hosts, crew->names.items[*host], error);
    }
    const struct launch_plan plan = {arguments, &batch->hosts, buffer_text(&payload), true,
                                     timeout_ns};
    if (good && batch->places.count) {
        shift->running += batch->places.count;
        batch->launch =
            launch_start(crew->job->cluster, &plan, crew->loop, &batch->listener, error);
        good = batch->launch != NULL;
    }
    buffer_free(&payload);
    return good;
}

static int stop_child(struct shift *shift)
{
    kill(shift->child.pid, SIGTERM);
    if (poll(&(struct pollfd){shift->child.exit_fd, POLLIN, 0}, 1, STOP_PATIENCE_MS) == 0)
        kill(shift->child.pid, SIGKILL);
    return child_finish(&shift->child);
}

static void on_child_output(void *context, short revents)
{
    static const char label[] = "ibtop: ";
    struct shift *shift = context;
    lines_fill(&shift->output);
    for (char *line = NULL; (line = lines_take(&shift->output));) {
        if (text_starts_with(line, label))
            outcome_set(&shift->outcome, OUTCOME_EXITED, 1, text_make_safe(line + strlen(label)));
        else
            pass_line(shift, 0, line);
    }
    if (revents && !shift->output.ended)
        return;
    const int status = revents ? child_finish(&shift->child) : stop_child(shift);
    if (!revents || !status || !*shift->outcome.text)
        outcome_set(&shift->outcome, revents ? OUTCOME_EXITED : OUTCOME_TIMED_OUT, status, "");
    loop_remove(shift->crew->loop, &shift->watch);
    shift->running = 0;
    shift->listener.ended(shift->listener.context, 0, shift->outcome.text);
}

static bool start_child(struct shift *shift, const struct buffer *orders, int64_t timeout_ns,
                        struct error *error)
{
    const char *root = shift->crew->job->root->path;
    const char *const argv[] = {"/proc/self/exe",           "bench", WORKER_OPERAND,
                                *root ? "--sysroot" : NULL, root,    NULL};
    const int input = memfd_create("ibtop-orders", MFD_CLOEXEC);
    int output[2] = {-1, -1};
    const bool ready = (input >= 0 && dprintf(input, "%s\n", buffer_text(orders)) > 0 &&
                        lseek(input, 0, SEEK_SET) == 0 && pipe2(output, O_CLOEXEC) == 0) ||
                       error_set(error, "can't start: %s; see 'ulimit -a'", strerror(errno));
    const struct child_setup setup = {.argv = argv,
                                      .input = input,
                                      .output = output[1],
                                      .errors = output[1],
                                      .own_group = true,
                                      .orphan_signal = SIGTERM};
    shift->running = ready && child_start(&shift->child, &setup, error);
    close(input);
    close(output[1]);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    shift->output.fd = output[0];
    shift->watch =
        (struct watch){output[0], POLLIN, clock_now_ns() + timeout_ns, on_child_output, shift};
    loop_add(shift->crew->loop, &shift->watch);
    return shift->running;
}

struct shift *shift_start(struct crew *crew, struct buffer *orders, int64_t timeout_ns,
                          const struct shift_listener *listener, struct error *error)
{
    struct shift *shift = memory_new(1, sizeof(*shift));
    bool good = true;
    *shift = (struct shift){.crew = crew, .listener = *listener, .output.fd = -1};
    if (!crew->job->cluster && orders->length)
        good = start_child(shift, orders, timeout_ns, error);
    for (size_t host = 0; good && crew->job->cluster && host < crew->names.count;)
        good = launch_batch(shift, orders, &host, timeout_ns, error);
    for (size_t host = 0; host < crew->names.count; host++)
        buffer_free(&orders[host]);
    free(orders);
    if (good)
        return shift;
    shift_close(shift);
    return NULL;
}

bool shift_is_over(const struct shift *shift)
{
    return !shift->running;
}

void shift_close(struct shift *shift)
{
    if (!shift)
        return;
    VECTOR_EACH (batch, &shift->batches) {
        launch_close((*batch)->launch);
        hostlist_free(&(*batch)->hosts);
        VECTOR_FREE(&(*batch)->places);
        free(*batch);
    }
    VECTOR_FREE(&shift->batches);
    loop_remove(shift->crew->loop, &shift->watch);
    close(shift->output.fd);
    if (shift->child.pid > 0)
        stop_child(shift);
    lines_free(&shift->output);
    free(shift);
}

bool shift_run(struct crew *crew, struct buffer *orders, int64_t timeout_ns,
               const struct shift_listener *listener, struct error *error)
{
    struct shift *shift = shift_start(crew, orders, timeout_ns, listener, error);
    if (!shift)
        return false;
    while (!shift_is_over(shift) && !crew->interrupted)
        loop_step(crew->loop);
    shift_close(shift);
    return !crew->interrupted || error_set(error, "interrupted");
}
