// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/spool.h"

#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PATIENCE_MS = 150
};

static bool is_hurried;

/*
 * A terminal that polls as writable may still block in mid-write. O_NONBLOCK on the inherited
 * descriptor would hit the shell too, so it is opened anew; after su, only /dev/tty can be.
 */
static int reopen_terminal(int fd)
{
    char path[32] = "/dev/tty";
    unsigned number = 0;
    if (ioctl(fd, TIOCGPTN, &number) == 0)
        return -1; /* a master: opening it makes another terminal */
    if (tcgetpgrp(fd) < 0)
        text_format(path, sizeof(path), "/proc/self/fd/%d", fd);
    return open(path, O_WRONLY | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
}

void spool_open(struct spool *spool, int fd)
{
    struct stat status;
    const bool is_terminal = isatty(fd);
    const int own_fd = is_terminal ? reopen_terminal(fd) : -1;
    *spool = (struct spool){.fd = own_fd >= 0 ? own_fd : fd, .owns_fd = own_fd >= 0};
    spool->may_stall = is_terminal || (fstat(fd, &status) == 0 &&
                                       (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode)));
}

static bool is_writable(const struct spool *spool, int wait_ms)
{
    return poll(&(struct pollfd){.fd = spool->fd, .events = POLLOUT}, 1, wait_ms) > 0;
}

/* A pipe that polls as writable takes PIPE_BUF bytes whole, without blocking. */
static size_t next_length(const struct spool *spool, size_t start)
{
    const size_t left = spool->text.length - start;
    if (!spool->may_stall || left <= PIPE_BUF)
        return left;
    const char *from = spool->text.data + start, *end = memrchr(from, '\n', PIPE_BUF);
    return end ? (size_t)(end - from) + 1 : PIPE_BUF;
}

static bool give_up(struct spool *spool, size_t written, int cause)
{
    const char *end = memrchr(spool->text.data, '\n', written);
    spool->torn = end ? written - (size_t)(end - spool->text.data) - 1 : written;
    buffer_truncate(&spool->text, 0);
    errno = cause;
    return false;
}

bool spool_send(struct spool *spool)
{
    size_t written = 0;
    while (written < spool->text.length && (!spool->may_stall || is_writable(spool, 0))) {
        const ssize_t length =
            write(spool->fd, spool->text.data + written, next_length(spool, written));
        if (length < 0 && errno != EAGAIN && errno != EINTR)
            return give_up(spool, written, errno);
        if (length < 0 && spool->may_stall)
            break;
        written += length > 0 ? (size_t)length : 0;
    }
    buffer_drop_front(&spool->text, written);
    return true;
}

static bool is_end_asked_for(void)
{
    sigset_t pending;
    return is_hurried || (sigpending(&pending) == 0 &&
                          (sigismember(&pending, SIGINT) || sigismember(&pending, SIGTERM) ||
                           sigismember(&pending, SIGHUP)));
}

bool spool_drain(struct spool *spool)
{
    while (spool_send(spool)) {
        if (!spool->text.length)
            return true;
        if (!is_writable(spool, PATIENCE_MS) && is_end_asked_for())
            return give_up(spool, 0, EINTR);
    }
    return false;
}

bool spool_is_full(const struct spool *spool)
{
    return spool->text.length > (size_t)SPOOL_BACKLOG_MB << 20;
}

void spool_close(struct spool *spool)
{
    if (spool->owns_fd)
        close(spool->fd);
    buffer_free(&spool->text);
    *spool = (struct spool){.fd = -1};
}

void spools_hurry(void)
{
    is_hurried = true;
}
