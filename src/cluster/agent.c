// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/agent.h"

#include "base/child.h"
#include "base/clock.h"
#include "base/lines.h"
#include "base/text.h"
#include "cluster/agent_order.h"
#include "cluster/descendants.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define HOST_VARIABLE "IBTOP_AGENT_HOST"
#define PAYLOAD_VARIABLE "IBTOP_AGENT_PAYLOAD"
/* Between SIGTERM and SIGKILL. */
#define STOP_GRACE_NS (2 * NS_PER_S)
/* The caller's deadline comes first, so that it can tell a late host from a failed one. */
#define DEADLINE_MARGIN_NS (2 * NS_PER_S)

struct agent {
    struct child child;
    struct lines errors;
    struct watch input_watch, caller_watch, output_watch, errors_watch, exit_watch;
    struct buffer frames;
    bool in_line, stopping, ended;
};

const char *agent_host_name(void)
{
    return getenv(HOST_VARIABLE);
}

const char *agent_payload_path(void)
{
    return getenv(PAYLOAD_VARIABLE);
}

static void stop_child(struct agent *agent)
{
    if (agent->stopping)
        return;
    agent->stopping = true;
    agent->input_watch.fd = agent->caller_watch.fd = -1;
    agent->exit_watch.deadline_ns = clock_now_ns() + STOP_GRACE_NS;
    kill(-agent->child.pid, SIGTERM);
    kill(-agent->child.pid, SIGCONT);
}

static void add_frame(struct agent *agent, enum frame_kind kind, const char *text, size_t length)
{
    buffer_add_bytes(&agent->frames, (char[]){FRAME_MARK, (char)kind}, 2);
    buffer_add_bytes(&agent->frames, text, length);
    /* Launchers trim white space from the ends of lines. */
    buffer_add(&agent->frames, kind == FRAME_LINE || kind == FRAME_PART ? ".\n" : "\n");
}

static void send_frames(struct agent *agent)
{
    if (fwrite(buffer_text(&agent->frames), 1, agent->frames.length, stdout) <
            agent->frames.length ||
        fflush(stdout) != 0)
        stop_child(agent);
    buffer_truncate(&agent->frames, 0);
}

/* Launchers decode each line, so a frame ends between characters. */
static size_t frame_length(const char *text, size_t left)
{
    size_t length = FRAME_TEXT_MAX;
    if (left <= length)
        return left;
    while (length > FRAME_TEXT_MAX - 3 && (text[length] & 0xc0) == 0x80)
        length--;
    return length;
}

static bool frame_output(struct agent *agent)
{
    char chunk[1 << 16];
    const ssize_t length = read(agent->output_watch.fd, chunk, sizeof(chunk));
    for (const char *at = chunk; at < chunk + length;) {
        const size_t most = frame_length(at, (size_t)(chunk + length - at));
        const char *end = memchr(at, '\n', most);
        add_frame(agent, end ? FRAME_LINE : FRAME_PART, at, end ? (size_t)(end - at) : most);
        agent->in_line = !end;
        at = end ? end + 1 : at + most;
    }
    send_frames(agent);
    return length > 0;
}

static bool frame_errors(struct agent *agent)
{
    const ssize_t length = lines_fill(&agent->errors);
    for (const char *line = NULL; (line = lines_take(&agent->errors));)
        add_frame(agent, FRAME_MESSAGE, line, frame_length(line, strlen(line)));
    send_frames(agent);
    return length > 0;
}

/* The agent holds the pipes' other ends too, so they never end. */
static void on_output(void *context, short revents)
{
    (void)revents;
    frame_errors(context);
    frame_output(context);
}

static void on_input(void *context, short revents)
{
    char unread[1 << 14];
    (void)revents;
    const ssize_t length = read(STDIN_FILENO, unread, sizeof(unread));
    if (length == 0 || (length < 0 && errno != EAGAIN))
        stop_child(context);
}

static void on_caller_gone(void *context, short revents)
{
    (void)revents;
    stop_child(context);
}

static void on_signal(void *context, const siginfo_t *signal)
{
    (void)signal;
    stop_child(context);
}

static void on_exit_or_deadline(void *context, short revents)
{
    struct agent *agent = context;
    agent->ended = agent->ended || revents || agent->stopping;
    if (!agent->ended)
        stop_child(agent);
}

static int supervise(struct agent *agent, struct loop *loop, int64_t timeout_ns)
{
    const int64_t deadline_ns = timeout_ns ? clock_now_ns() + timeout_ns + DEADLINE_MARGIN_NS : 0;
    struct watch *const watches[] = {&agent->input_watch, &agent->caller_watch,
                                     &agent->errors_watch, &agent->output_watch,
                                     &agent->exit_watch};
    agent->input_watch = (struct watch){STDIN_FILENO, POLLIN, 0, on_input, agent};
    agent->caller_watch = (struct watch){STDOUT_FILENO, 0, 0, on_caller_gone, agent};
    agent->errors_watch = (struct watch){agent->errors.fd, POLLIN, 0, on_output, agent};
    agent->output_watch = (struct watch){agent->output_watch.fd, POLLIN, 0, on_output, agent};
    agent->exit_watch =
        (struct watch){agent->child.exit_fd, POLLIN, deadline_ns, on_exit_or_deadline, agent};
    for (size_t i = 0; i < LENGTH(watches); i++)
        loop_add(loop, watches[i]);
    add_frame(agent, FRAME_STARTED, "", 0);
    send_frames(agent);
    while (!agent->ended)
        loop_step(loop);
    for (size_t i = 0; i < LENGTH(watches); i++)
        loop_remove(loop, watches[i]);
    agent->stopping = true;
    kill(agent->child.pid, SIGKILL);
    const int status = child_finish(&agent->child);
    descendants_end(STOP_GRACE_NS);
    while (frame_errors(agent) || frame_output(agent))
        continue;
    if (agent->in_line)
        add_frame(agent, FRAME_LINE, "", 0);
    send_frames(agent);
    return status;
}

/* The payload lives in memory alone, so that nothing is left on a disk however the run ends. */
static bool start_child(struct agent *agent, const struct agent_order *order, int payload_fd,
                        int output_fd, int errors_fd, struct error *error)
{
    char own[PATH_MAX] = "", host[HOST_NAME_LENGTH_MAX + 32], payload[64];
    VECTOR(const char *) argv = {0};
    VECTOR_PUSH(&argv, readlink("/proc/self/exe", own, sizeof(own) - 1) > 0 ? own : "ibtop");
    VECTOR_EACH (argument, &order->ticket.arguments)
        VECTOR_PUSH(&argv, *argument);
    VECTOR_PUSH(&argv, NULL);
    const char *const environment[] = {
        text_format(host, sizeof(host), HOST_VARIABLE "=%s", order->name),
        text_format(payload, sizeof(payload), PAYLOAD_VARIABLE "=/proc/self/fd/%d", payload_fd),
        NULL};
    const struct child_setup setup = {.argv = argv.items,
                                      .environment = environment,
                                      .input = CHILD_NULL,
                                      .output = output_fd,
                                      .errors = errors_fd,
                                      .own_group = true,
                                      .orphan_signal = SIGTERM};
    const bool started = child_start(&agent->child, &setup, error);
    VECTOR_FREE(&argv);
    return started;
}

static bool open_pipe(int fds[2])
{
    return pipe2(fds, O_CLOEXEC) == 0 && fcntl(fds[0], F_SETFL, O_NONBLOCK) == 0;
}

static bool obey(const struct agent_order *order, struct loop *loop, int *status,
                 struct error *error)
{
    static struct agent agent; /* the loop keeps the signal handler after this call */
    int output[2] = {-1, -1}, errors[2] = {-1, -1};
    const int payload_fd = memfd_create("ibtop-payload", 0);
    const bool ready = (payload_fd >= 0 && dprintf(payload_fd, "%s", order->ticket.payload) >= 0 &&
                        open_pipe(output) && open_pipe(errors)) ||
                       error_set(error, "can't start: %s; see 'ulimit -a'", strerror(errno));
    agent = (struct agent){.output_watch.fd = output[0], .errors.fd = errors[0]};
    loop_on_interrupt(loop, on_signal, &agent);
    descendants_adopt();
    const bool started =
        ready && start_child(&agent, order, payload_fd, output[1], errors[1], error);
    if (started)
        *status = supervise(&agent, loop, order->ticket.timeout_ns);
    const int fds[] = {payload_fd, output[0], output[1], errors[0], errors[1]};
    for (size_t i = 0; i < LENGTH(fds); i++)
        close(fds[i]);
    lines_free(&agent.errors);
    buffer_free(&agent.frames);
    return started;
}

bool agent_run(struct loop *loop, const char *order, int *status, struct error *error)
{
    struct agent_order received;
    const bool ran =
        agent_order_receive(&received, order, error) && obey(&received, loop, status, error);
    ticket_free(&received.ticket);
    return ran;
}
