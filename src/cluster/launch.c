// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/launch.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/lines.h"
#include "base/text.h"
#include "cluster/launcher.h"
#include "cluster/replies.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_PATIENCE_MS = 3000
};

/* A login that hangs, as on a dead NFS home, must not hold a host for ever. */
#define START_PATIENCE_NS (60 * NS_PER_S)

struct launch {
    struct loop *loop;
    enum launcher launcher;
    struct child child;
    struct lines output;
    struct watch output_watch, input_watch, exit_watch;
    size_t input_sent;
    struct replies replies;
};

static void on_input(void *context, short revents)
{
    struct launch *launch = context;
    struct buffer *input = &launch->replies.input;
    const ssize_t length = write(launch->input_watch.fd, buffer_text(input) + launch->input_sent,
                                 input->length - launch->input_sent);
    if ((revents & POLLERR) || (length < 0 && errno == EPIPE))
        loop_remove(launch->loop, &launch->input_watch);
    launch->input_sent += length > 0 ? (size_t)length : 0;
    launch->input_watch.events = launch->input_sent < input->length ? POLLOUT : 0;
}

/* Returns whether there may be more to read at once. */
static bool read_output(struct launch *launch)
{
    const ssize_t length = lines_fill(&launch->output);
    for (char *line = NULL; (line = lines_take(&launch->output));)
        replies_take(&launch->replies, line);
    if (launch->output.ended)
        loop_remove(launch->loop, &launch->output_watch);
    if (launch->input_sent < launch->replies.input.length)
        launch->input_watch.events = POLLOUT;
    return length > 0;
}

static void on_output(void *context, short revents)
{
    struct launch *launch = context;
    read_output(launch);
    if (!revents)
        replies_end_unstarted(&launch->replies);
}

static void on_exit_or_deadline(void *context, short revents)
{
    struct launch *launch = context;
    loop_remove(launch->loop, &launch->exit_watch);
    while (revents && read_output(launch))
        continue;
    replies_end_all(&launch->replies, revents ? OUTCOME_LOST : OUTCOME_TIMED_OUT);
}

/* The launcher's stdout and stderr share a pipe, so that a host's end never overtakes its lines. */
static bool spawn(struct launch *launch, const struct launcher_command *command,
                  struct error *error)
{
    int input[2] = {-1, -1}, output[2] = {-1, -1};
    const bool piped = (pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0) ||
                       error_set(error, "can't start: %s; raise 'ulimit -n'", strerror(errno));
    const struct child_setup setup = {.argv = (const char *const *)command->argv.items,
                                      .environment =
                                          (const char *const *)command->environment.items,
                                      .input = input[0],
                                      .output = output[1],
                                      .errors = output[1],
                                      .own_group = true,
                                      .orphan_signal = launcher_stop_signal(launch->launcher)};
    const bool started = piped && child_start(&launch->child, &setup, error);
    close(input[0]);
    close(output[1]);
    launch->input_watch.fd = input[1];
    launch->output.fd = output[0];
    fcntl(input[1], F_SETFL, O_NONBLOCK);
    fcntl(output[0], F_SETFL, O_NONBLOCK);
    return started;
}

static void watch_launcher(struct launch *launch, int64_t timeout_ns)
{
    const int64_t now_ns = clock_now_ns();
    const int64_t patience_ns =
        START_PATIENCE_NS + (int64_t)launch->replies.list->names.count * 100 * NS_PER_MS;
    launch->input_watch = (struct watch){launch->input_watch.fd, POLLOUT, 0, on_input, launch};
    launch->output_watch =
        (struct watch){launch->output.fd, POLLIN, now_ns + patience_ns, on_output, launch};
    launch->exit_watch =
        (struct watch){launch->child.exit_fd, POLLIN, timeout_ns ? now_ns + timeout_ns : 0,
                       on_exit_or_deadline, launch};
    loop_add(launch->loop, &launch->input_watch);
    loop_add(launch->loop, &launch->output_watch);
    loop_add(launch->loop, &launch->exit_watch);
}

struct launch *launch_start(const struct cluster *cluster, const struct launch_plan *plan,
                            struct loop *loop, const struct launch_listener *listener,
                            struct error *error)
{
    const struct hostlist *hosts = plan->hosts ? plan->hosts : &cluster->hosts;
    struct launch *launch = memory_new(1, sizeof(*launch));
    struct launcher_command command = {0};
    *launch = (struct launch){
        .loop = loop, .launcher = cluster->launcher, .output.fd = -1, .input_watch.fd = -1};
    replies_init(&launch->replies, cluster->launcher, hosts, listener);
    const bool started =
        launcher_compose(&command, cluster, hosts, plan, &launch->replies.input, error) &&
        spawn(launch, &command, error);
    launcher_command_free(&command);
    if (!started) {
        launch_close(launch);
        return NULL;
    }
    watch_launcher(launch, plan->timeout_ns);
    return launch;
}

bool launch_is_over(const struct launch *launch)
{
    return !launch->replies.left;
}

static bool await_launcher(const struct launch *launch, int wait_ms)
{
    const int64_t until_ns = clock_now_ns() + wait_ms * NS_PER_MS;
    struct pollfd fds[] = {{launch->child.exit_fd, POLLIN, 0}, {launch->output.fd, POLLIN, 0}};
    char unread[1 << 14];
    while (clock_now_ns() < until_ns && poll(fds, LENGTH(fds), clock_timeout_ms(until_ns)) > 0) {
        if (fds[0].revents)
            return true;
        if (read(fds[1].fd, unread, sizeof(unread)) == 0)
            fds[1].fd = -1;
    }
    return false;
}

/* The end of its input is what stops a host; the signals are for launchers that would wait on. */
static void stop_launcher(struct launch *launch)
{
    const bool ends_by_itself =
        launch->launcher == LAUNCHER_SRUN; /* a signal would be SIGKILL there */
    if (!ends_by_itself || !await_launcher(launch, EXIT_PATIENCE_MS)) {
        kill(-launch->child.pid, launcher_stop_signal(launch->launcher));
        if (!await_launcher(launch, EXIT_PATIENCE_MS))
            kill(-launch->child.pid, SIGKILL);
    }
    child_finish(&launch->child);
}

void launch_close(struct launch *launch)
{
    if (!launch)
        return;
    loop_remove(launch->loop, &launch->input_watch);
    loop_remove(launch->loop, &launch->output_watch);
    loop_remove(launch->loop, &launch->exit_watch);
    close(launch->input_watch.fd);
    if (launch->child.pid > 0)
        stop_launcher(launch);
    close(launch->output.fd);
    lines_free(&launch->output);
    replies_free(&launch->replies);
    free(launch);
}

static void on_interrupt(void *context, const siginfo_t *signal)
{
    (void)signal;
    *(bool *)context = true;
}

bool launch_run(const struct cluster *cluster, const struct launch_plan *plan, struct loop *loop,
                const struct launch_listener *listener, struct error *error)
{
    static bool interrupted; /* the loop keeps the handler after this call */
    loop_on_interrupt(loop, on_interrupt, &interrupted);
    struct launch *launch = launch_start(cluster, plan, loop, listener, error);
    if (!launch)
        return false;
    while (!launch_is_over(launch) && !interrupted)
        loop_step(loop);
    replies_end_all(&launch->replies, OUTCOME_INTERRUPTED);
    launch_close(launch);
    return !interrupted || error_set(error, "interrupted");
}
