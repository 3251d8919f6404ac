// SPDX-License-Identifier: GPL-2.0-or-later
#include "base/child.h"

#include "base/memory.h"
#include "base/text.h"
#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

static bool same_variable(const char *left, const char *right)
{
    return strncmp(left, right, strcspn(left, "=") + 1) == 0;
}

static const char **merge_environment(const char *const *added)
{
    VECTOR(const char *) all = {0};
    for (; added && *added; added++)
        VECTOR_PUSH(&all, *added);
    const size_t added_count = all.count;
    for (char **variable = environ; *variable; variable++) {
        bool replaced = false;
        for (size_t i = 0; i < added_count; i++)
            replaced |= same_variable(all.items[i], *variable);
        if (!replaced)
            VECTOR_PUSH(&all, *variable);
    }
    VECTOR_PUSH(&all, NULL);
    return all.items;
}

static void attach(int fd, int target)
{
    if (fd == CHILD_NULL)
        fd = open("/dev/null", O_RDWR | O_CLOEXEC);
    if (fd > 0)
        dup2(fd, target);
}

/* Runs between fork and exec, where posix_spawn could not ask for the orphan signal. */
static _Noreturn void become(const struct child_setup *setup, const char **environment,
                             int report_fd)
{
    sigset_t none;
    if (setup->own_group)
        setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, setup->orphan_signal);
    attach(setup->input, STDIN_FILENO);
    attach(setup->output, STDOUT_FILENO);
    attach(setup->errors, STDERR_FILENO);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    execvpe(setup->argv[0], (char *const *)setup->argv, (char *const *)environment);
    const int cause = errno;
    _exit(write(report_fd, &cause, sizeof(cause)) < 0 ? 126 : 127);
}

/* A thread, not a pidfd: clusters still run kernels older than 5.3. */
static void *await_exit(void *argument)
{
    const struct child waited = *(struct child *)argument;
    siginfo_t info;
    free(argument);
    while (waitid(P_PID, (id_t)waited.pid, &info, WEXITED | WNOWAIT) < 0 && errno == EINTR)
        continue;
    shutdown(waited.exit_fd, SHUT_RDWR);
    close(waited.exit_fd);
    return NULL;
}

/* Returns 0, or why the child can't run. `fds` first carry a failed exec's errno, then the end. */
static int launch(struct child *child, const struct child_setup *setup, const int fds[2])
{
    int report[2], cause = 0;
    if (pipe2(report, O_CLOEXEC) < 0)
        return errno;
    const char **environment = merge_environment(setup->environment);
    signal(SIGCHLD, SIG_DFL); /* if it came to us ignored, no status would be kept */
    child->pid = fork();
    if (child->pid == 0)
        become(setup, environment, report[1]);
    if (child->pid < 0)
        cause = errno;
    free(environment);
    close(report[1]);
    while (read(report[0], &cause, sizeof(cause)) < 0 && errno == EINTR)
        continue;
    close(report[0]);
    if (cause)
        return cause;
    struct child *waited = memory_new(1, sizeof(*waited));
    *waited = (struct child){child->pid, fds[1]};
    if (thread_start_detached(await_exit, waited))
        return 0;
    free(waited);
    kill(child->pid, SIGKILL);
    return EAGAIN;
}

bool child_start(struct child *child, const struct child_setup *setup, struct error *error)
{
    int fds[2] = {-1, -1};
    *child = (struct child){.pid = -1, .exit_fd = -1};
    const int cause = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds) < 0
                          ? errno
                          : launch(child, setup, fds);
    child->exit_fd = fds[0];
    if (!cause)
        return true;
    if (fds[1] >= 0)
        close(fds[1]);
    child_finish(child);
    error_set(error, "can't run %s: %s", setup->argv[0], strerror(cause));
    errno = cause;
    return false;
}

int child_finish(struct child *child)
{
    int status = 0;
    while (child->pid > 0 && waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    child_abandon(child);
    return WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
}

void child_abandon(struct child *child)
{
    if (child->exit_fd >= 0)
        close(child->exit_fd);
    *child = (struct child){.pid = -1, .exit_fd = -1};
}

bool child_is_installed(const char *program)
{
    if (strchr(program, '/'))
        return access(program, X_OK) == 0;
    const char *path = getenv("PATH");
    for (const char *at = path ? path : "/bin:/usr/bin"; *at; at += *at == ':') {
        char file[PATH_MAX];
        const size_t length = strcspn(at, ":");
        if (access(text_format(file, sizeof(file), "%.*s/%s", (int)length, at, program), X_OK) == 0)
            return true;
        at += length;
    }
    return false;
}
