// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/slurm.h"

#include "base/child.h"
#include "base/lines.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

static const char mark[] = "job ";

static bool take_job(char *fields, char *number, size_t size, struct hostlist *nodes,
                     struct error *error)
{
    const char *id = strsep(&fields, " ");
    if (!*id || id[strspn(id, "0123456789")] || strlen(id) >= size)
        return error_set(
            error, "squeue gives '%.40s' as the job's number; check 'squeue --format=%%A'", id);
    text_copy(number, size, id);
    const char *state = fields ? strsep(&fields, " ") : "unknown";
    if (strcmp(state, "RUNNING") != 0 || !fields)
        return error_set(error, "the job is %s, and not running; see 'squeue'", state);
    return hostlist_parse(nodes, fields, error);
}

bool slurm_read_job(int fd, char *number, size_t size, struct hostlist *nodes, struct error *error)
{
    struct lines lines = {.fd = fd};
    size_t jobs = 0;
    bool found = error_set(error, "Slurm has no such job; see 'squeue'");
    for (char *line = NULL; (line = lines_next(&lines));)
        if (!text_starts_with(line, mark) && !jobs)
            error_set(error, "squeue says \"%s\"; check the job's number", line);
        else if (text_starts_with(line, mark))
            found = jobs++
                        ? error_set(error, "it has several parts; name one, as in 4711_3 or 4711+1")
                        : take_job(line + strlen(mark), number, size, nodes, error);
    lines_free(&lines);
    return found;
}

bool slurm_find_job(const char *job, char *number, size_t size, struct hostlist *nodes,
                    struct error *error)
{
    const char *const argv[] = {
        "squeue", "--noheader", "--states=all", "--format=job %A %T %N", "--jobs", job, NULL};
    struct child child;
    int fds[2];
    if (*job < '0' || *job > '9' || job[strspn(job, "0123456789_+")])
        return error_usage(error, "give the job's number, as squeue shows it");
    if (pipe2(fds, O_CLOEXEC) < 0)
        return error_set(error, "can't run squeue: %s; raise 'ulimit -n'", strerror(errno));
    const struct child_setup setup = {.argv = argv,
                                      .input = CHILD_NULL,
                                      .output = fds[1],
                                      .errors = fds[1],
                                      .orphan_signal = SIGTERM};
    const bool started = child_start(&child, &setup, error);
    if (!started && errno == ENOENT)
        error_set(error, "squeue is not installed; run this on a Slurm host, or use --hosts");
    close(fds[1]);
    const bool found = started && slurm_read_job(fds[0], number, size, nodes, error);
    close(fds[0]);
    child_finish(&child);
    return found;
}
