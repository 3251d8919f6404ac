// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/sink.h"

#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    BACKLOG_BYTES_MAX = 16 << 20,
    REPLAY_BATCH_BYTES = 1 << 16,
    PATIENCE_MS = 100
};

static bool is_writable(int wait_ms)
{
    return poll(&(struct pollfd){.fd = STDOUT_FILENO, .events = POLLOUT}, 1, wait_ms) > 0;
}

/* A pipe that polls as writable takes PIPE_BUF bytes whole, without blocking. */
static size_t next_length(const struct sink *sink, size_t start)
{
    const size_t left = sink->text.length - start;
    if (!sink->may_stall || left <= PIPE_BUF)
        return left;
    const char *from = sink->text.data + start, *end = memrchr(from, '\n', PIPE_BUF);
    return end ? (size_t)(end - from) + 1 : PIPE_BUF;
}

/* A full disk can take part of a line; cutting it off keeps the log whole for the next run. */
static void cut_torn_line(const struct sink *sink, size_t written)
{
    const char *end = memrchr(sink->text.data, '\n', written);
    const off_t torn = (off_t)(end ? written - (size_t)(end - sink->text.data) - 1 : written);
    const off_t position = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    struct stat status;
    if (torn && position >= torn && fstat(STDOUT_FILENO, &status) == 0 &&
        status.st_size == position && ftruncate(STDOUT_FILENO, position - torn) < 0)
        message(MESSAGE_WARNING, "the output's last line is incomplete");
}

static void stop_writing(struct sink *sink)
{
    sink->closed = true;
    buffer_truncate(&sink->text, 0);
    loop_remove(sink->session->loop, &sink->watch);
}

static bool fail_write(struct sink *sink, size_t written, struct error *error)
{
    const int cause = errno;
    const bool reader_left =
        cause == EPIPE || cause == ECONNRESET || (cause == EIO && sink->may_stall);
    if (!sink->may_stall)
        cut_torn_line(sink, written);
    stop_writing(sink);
    if (reader_left)
        session_interrupt(sink->session);
    return reader_left || error_set(error, "can't write the output: %s%s", strerror(cause),
                                    cause == ENOSPC || cause == EDQUOT ? "; free some space" : "");
}

static bool write_some(struct sink *sink, struct error *error)
{
    size_t written = 0;
    if (sink->closed)
        buffer_truncate(&sink->text, 0);
    while (written < sink->text.length && (!sink->may_stall || is_writable(0))) {
        const ssize_t length =
            write(STDOUT_FILENO, sink->text.data + written, next_length(sink, written));
        if (length < 0 && errno != EAGAIN && errno != EINTR)
            return fail_write(sink, written, error);
        written += length > 0 ? (size_t)length : 0;
    }
    buffer_drop_front(&sink->text, written);
    sink->watch.events = sink->text.length ? POLLOUT : 0;
    return true;
}

static void on_ready(void *context, short revents)
{
    struct sink *sink = context;
    struct error error;
    if (revents & (POLLERR | POLLHUP | POLLNVAL)) {
        stop_writing(sink);
        session_interrupt(sink->session);
    } else if (!write_some(sink, &error)) {
        session_fail(sink->session, &error);
    }
}

void sink_open(struct sink *sink, struct session *session)
{
    struct stat status;
    const bool is_channel = fstat(STDOUT_FILENO, &status) == 0 &&
                            (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    *sink = (struct sink){.session = session, .may_stall = is_channel || isatty(STDOUT_FILENO)};
    sink->watch = (struct watch){
        .fd = sink->may_stall ? STDOUT_FILENO : -1, .ready = on_ready, .context = sink};
    loop_add(session->loop, &sink->watch);
}

bool sink_is_appending(void)
{
    struct stat status;
    return fstat(STDOUT_FILENO, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
           (fcntl(STDOUT_FILENO, F_GETFL) & O_APPEND);
}

bool sink_is_full(struct sink *sink)
{
    const bool full = sink->text.length > BACKLOG_BYTES_MAX;
    if (full && !sink->told_of_loss)
        message(MESSAGE_WARNING,
                "the output's reader is %d MB behind; samples are left out until it catches up",
                BACKLOG_BYTES_MAX >> 20);
    sink->told_of_loss |= full;
    return full;
}

static bool is_interrupt_pending(void)
{
    sigset_t pending;
    return sigpending(&pending) == 0 &&
           (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
            sigismember(&pending, SIGHUP));
}

bool sink_drain(struct sink *sink, struct error *error)
{
    while (write_some(sink, error)) {
        if (!sink->text.length)
            return true;
        if (!is_writable(PATIENCE_MS) && (sink->session->interrupted || is_interrupt_pending())) {
            stop_writing(sink);
            session_interrupt(sink->session);
        }
    }
    return false;
}

bool sink_flush(struct sink *sink, struct error *error)
{
    if (!sink->session->feed->is_replay)
        return write_some(sink, error);
    sink->watch.deadline_ns = 1; /* the rest goes out when the replay next gives way to the loop */
    return sink->text.length < REPLAY_BATCH_BYTES || sink_drain(sink, error);
}

void sink_close(struct sink *sink)
{
    if (sink->session)
        loop_remove(sink->session->loop, &sink->watch);
    buffer_free(&sink->text);
}
