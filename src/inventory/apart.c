// SPDX-License-Identifier: GPL-2.0-or-later
#include "inventory/apart.h"

#include "base/clock.h"
#include "base/lines.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

/* It keeps none of ibtop's own output open, so that whoever reads that sees it end. */
static _Noreturn void gather_for_parent(const struct gathering *gathering, gather_step *step,
                                        void *context, int fd)
{
    struct buffer text = {0};
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    dup2(fd, STDOUT_FILENO);
    dup2(fd, STDERR_FILENO);
    step(gathering, context);
    inventory_write(gathering->inventory, false, &text);
    _exit(dprintf(fd, "\n%s", text.data) < 0);
}

static enum apart_result receive(int fd, int64_t deadline_ns, struct inventory *found)
{
    struct lines lines = {.fd = fd};
    struct error error;
    while (!found->is_complete && !lines.ended && clock_now_ns() < deadline_ns) {
        if (poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, clock_timeout_ms(deadline_ns)) >
            0)
            lines_fill(&lines);
        for (char *line = NULL; (line = lines_take(&lines));)
            inventory_read_line(found, line, &error);
    }
    lines_free(&lines);
    return found->is_complete ? APART_DONE : lines.ended ? APART_DIED : APART_TIMED_OUT;
}

enum apart_result gather_apart(const struct gathering *gathering, gather_step *step, void *context,
                               int64_t timeout_ns)
{
    struct inventory found = {0};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) < 0)
        return APART_NOT_STARTED;
    const pid_t child = fork();
    const int cause = errno;
    if (child == 0)
        gather_for_parent(gathering, step, context, ends[1]);
    close(ends[1]);
    const enum apart_result result =
        child < 0 ? APART_NOT_STARTED : receive(ends[0], clock_now_ns() + timeout_ns, &found);
    close(ends[0]);
    /* It is never waited for: inside a driver, or while it closes one, it may not even die. */
    if (result == APART_TIMED_OUT)
        kill(child, SIGKILL);
    if (result == APART_DONE)
        gather_merge(gathering->inventory, &found);
    inventory_free(&found);
    errno = cause;
    return result;
}
