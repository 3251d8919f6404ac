// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/stall.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

static void close_from(int first)
{
    struct rlimit limit = {0};
    if (syscall(SYS_close_range, first, ~0U, 0) == 0 || getrlimit(RLIMIT_NOFILE, &limit) < 0)
        return;
    for (rlim_t fd = (rlim_t)first; fd < limit.rlim_cur && fd < 65536; fd++)
        close((int)fd);
}

/* The coarse clock costs next to nothing, and is fine enough here. */
static int64_t coarse_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

struct outcome {
    ssize_t length;
    int cause;
    bool stalled;
};

static inline struct outcome read_here(int fd, char *out, size_t size)
{
    const int64_t start_ns = coarse_now_ns();
    const ssize_t length = pread(fd, out, size, 0);
    return (struct outcome){length, length < 0 ? errno : 0,
                            coarse_now_ns() - start_ns > 200 * NS_PER_MS};
}

/* Holds no other descriptor, so that whoever reads ibtop's output sees it end. */
static _Noreturn void read_for_parent(int fd, int reply_fd, char *out, size_t size)
{
    dup2(fd, STDIN_FILENO);
    dup2(reply_fd, STDOUT_FILENO);
    close_from(STDERR_FILENO);
    struct outcome outcome = read_here(STDIN_FILENO, out, size);
    const struct iovec parts[] = {{&outcome, sizeof(outcome)},
                                  {out, outcome.length > 0 ? (size_t)outcome.length : 0}};
    _exit(writev(STDOUT_FILENO, parts, 2) < 0);
}

/* The child times the read itself: on a busy host, forking can take as long as a stall. */
static struct outcome read_through_child(int fd, char *out, size_t size)
{
    int reply[2];
    struct outcome outcome;
    if (pipe2(reply, O_CLOEXEC) < 0)
        return read_here(fd, out, size);
    const pid_t child = fork();
    if (child == 0)
        read_for_parent(fd, reply[1], out, size);
    close(reply[1]);
    const struct iovec parts[] = {{&outcome, sizeof(outcome)}, {out, size}};
    const ssize_t received = readv(reply[0], parts, 2);
    close(reply[0]);
    if (child > 0)
        waitpid(child, NULL, 0);
    const bool is_whole = received >= (ssize_t)sizeof(outcome) &&
                          received - (ssize_t)sizeof(outcome) >= outcome.length;
    return is_whole ? outcome : read_here(fd, out, size);
}

ssize_t stall_pread(int fd, char *out, size_t size)
{
    /* Not all of a device's files need its firmware, so a few quick reads prove nothing. */
    enum {
        QUICK_READS_TO_TRUST = 16
    };
    static _Thread_local unsigned distrust;
    const struct outcome outcome =
        distrust ? read_through_child(fd, out, size) : read_here(fd, out, size);
    if (outcome.stalled)
        distrust = QUICK_READS_TO_TRUST;
    else if (distrust)
        distrust--;
    if (outcome.length < 0)
        errno = outcome.cause;
    return outcome.length;
}
