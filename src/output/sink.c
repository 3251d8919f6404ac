// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/sink.h"

#include "base/message.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    REPLAY_BATCH_BYTES = 1 << 16
};

/* A full disk can take part of a line; cutting it off keeps the log whole for the next run. */
static void cut_torn_line(off_t torn)
{
    const off_t position = lseek(STDOUT_FILENO, 0, SEEK_CUR);
    struct stat status;
    if (torn && position >= torn && fstat(STDOUT_FILENO, &status) == 0 &&
        status.st_size == position && ftruncate(STDOUT_FILENO, position - torn) < 0)
        message(MESSAGE_WARNING, "the output's last line is incomplete");
}

/* Returns true if the reader has left or was given up, which ends the run but is no failure. */
static bool stop_writing(struct sink *sink, int cause, struct error *error)
{
    const bool reader_left = cause == EPIPE || cause == ECONNRESET || cause == EINTR ||
                             (cause == EIO && sink->spool.may_stall);
    if (!sink->spool.may_stall)
        cut_torn_line((off_t)sink->spool.torn);
    sink->closed = true;
    loop_remove(sink->session->loop, &sink->watch);
    if (reader_left)
        session_interrupt(sink->session);
    return reader_left || error_set(error, "can't write the output: %s%s", strerror(cause),
                                    cause == ENOSPC || cause == EDQUOT ? "; free some space" : "");
}

static bool write_out(struct sink *sink, bool waits, struct error *error)
{
    struct spool *spool = &sink->spool;
    if (sink->closed)
        buffer_truncate(&spool->text, 0);
    if (!(waits ? spool_drain(spool) : spool_send(spool)))
        return stop_writing(sink, errno, error);
    sink->watch.events = spool->text.length ? POLLOUT : 0;
    return true;
}

static void on_ready(void *context, short revents)
{
    struct sink *sink = context;
    struct error error;
    if (revents & (POLLERR | POLLHUP | POLLNVAL))
        stop_writing(sink, EPIPE, &error);
    else if (!write_out(sink, sink->session->feed->is_replay, &error))
        session_fail(sink->session, &error);
}

void sink_open(struct sink *sink, struct session *session)
{
    *sink = (struct sink){.session = session};
    spool_open(&sink->spool, STDOUT_FILENO);
    sink->watch = (struct watch){
        .fd = sink->spool.may_stall ? sink->spool.fd : -1, .ready = on_ready, .context = sink};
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
    const bool full = spool_is_full(&sink->spool);
    if (full && !sink->told_of_loss)
        message(MESSAGE_WARNING,
                "the output's reader is %d MB behind; samples are left out until it catches up",
                SPOOL_BACKLOG_MB);
    sink->told_of_loss |= full;
    return full;
}

bool sink_drain(struct sink *sink, struct error *error)
{
    return write_out(sink, true, error);
}

bool sink_flush(struct sink *sink, struct error *error)
{
    if (!sink->session->feed->is_replay)
        return write_out(sink, false, error);
    sink->watch.deadline_ns = 1; /* the rest goes out when the replay next gives way to the loop */
    return sink->spool.text.length < REPLAY_BATCH_BYTES || sink_drain(sink, error);
}

void sink_close(struct sink *sink)
{
    if (sink->session)
        loop_remove(sink->session->loop, &sink->watch);
    spool_close(&sink->spool);
}
