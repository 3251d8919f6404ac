// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/stall.h"

#include "base/clock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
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

/* Holds no other descriptor, so that whoever reads ibtop's output sees it end. Exits with errno. */
static _Noreturn void read_for_parent(int fd, int reply_fd, char *out, size_t size)
{
    dup2(fd, STDIN_FILENO);
    dup2(reply_fd, STDOUT_FILENO);
    close_from(STDERR_FILENO);
    const ssize_t length = pread(STDIN_FILENO, out, size, 0);
    _exit(length < 0 || write(STDOUT_FILENO, out, (size_t)length) < 0 ? errno : 0);
}

static ssize_t read_through_child(int fd, char *out, size_t size)
{
    int reply[2], status = 0;
    if (pipe2(reply, O_CLOEXEC) < 0)
        return pread(fd, out, size, 0);
    const pid_t child = fork();
    if (child == 0)
        read_for_parent(fd, reply[1], out, size);
    close(reply[1]);
    const ssize_t length = child < 0 ? pread(fd, out, size, 0) : read(reply[0], out, size);
    int cause = errno;
    close(reply[0]);
    if (child > 0 && waitpid(child, &status, 0) == child && status)
        cause = WIFEXITED(status) ? WEXITSTATUS(status) : EINTR;
    errno = cause;
    return status ? -1 : length;
}

/* The coarse clock costs next to nothing, and is fine enough here. */
static int64_t coarse_now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    return now.tv_sec * NS_PER_S + now.tv_nsec;
}

ssize_t stall_pread(int fd, char *out, size_t size)
{
    /* Not all of a device's files need its firmware, so a few quick reads prove nothing. */
    enum {
        QUICK_READS_TO_TRUST = 32
    };
    static _Thread_local unsigned distrust;
    const int64_t start_ns = coarse_now_ns();
    const ssize_t length = distrust ? read_through_child(fd, out, size) : pread(fd, out, size, 0);
    if (coarse_now_ns() - start_ns > 200 * NS_PER_MS)
        distrust = QUICK_READS_TO_TRUST;
    else if (distrust)
        distrust--;
    return length;
}
