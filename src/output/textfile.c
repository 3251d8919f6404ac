// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/textfile.h"

#include "output/prometheus.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct textfile {
    struct output output;
    struct columns columns;
    char *path;
    mode_t mode;
    struct buffer text;
};

static struct textfile *textfile_of(struct output *output)
{
    return CONTAINER_OF(output, struct textfile, output);
}

/* Beside the file, since a rename can't cross file systems; not *.prom, which would be read. */
static bool write_draft(const struct textfile *textfile, char *draft)
{
    const int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool written =
        fchmod(fd, textfile->mode) == 0 && dprintf(fd, "%s", buffer_text(&textfile->text)) >= 0;
    return close(fd) == 0 && written;
}

static bool write_file(const struct textfile *textfile, bool only_try, struct error *error)
{
    char *draft = memory_format("%s.XXXXXX", textfile->path);
    const bool done = write_draft(textfile, draft) && (only_try || !rename(draft, textfile->path));
    if (!done)
        error_set(error, "--textfile: can't write %s: %s; %s", textfile->path, strerror(errno),
                  errno == ENOSPC || errno == EDQUOT ? "free some space"
                                                     : "its folder must exist and be writable");
    if (!done || only_try)
        unlink(draft);
    free(draft);
    return done;
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    (void)session;
    struct textfile *textfile = textfile_of(output);
    struct stat status;
    const mode_t mask = umask(0);
    umask(mask);
    textfile->mode = 0666 & ~mask;
    if (lstat(textfile->path, &status) == 0) {
        if (!S_ISREG(status.st_mode))
            return error_set(error,
                             "--textfile: %s is not a plain file, and would be replaced; name one "
                             "such as ibtop.prom, or use --format prometheus for a pipe",
                             textfile->path);
        textfile->mode = status.st_mode & 0666;
    }
    return write_file(textfile, true, error);
}

static bool write_period(struct output *output, struct session *session, struct error *error)
{
    struct textfile *textfile = textfile_of(output);
    buffer_truncate(&textfile->text, 0);
    prometheus_add(session, &session->monitor.rows, &textfile->columns, &textfile->text);
    return write_file(textfile, false, error);
}

static void close_textfile(struct output *output)
{
    struct textfile *textfile = textfile_of(output);
    buffer_free(&textfile->text);
    free(textfile->path);
    free(textfile);
}

struct output *textfile_new(const char *path, const struct columns *columns)
{
    static const struct output_ops ops = {
        .start = start, .period = write_period, .close = close_textfile};
    struct textfile *textfile = memory_new(1, sizeof(*textfile));
    *textfile = (struct textfile){.output = {.ops = &ops, .slow_groups = columns_groups(columns)},
                                  .columns = *columns,
                                  .path = memory_copy_text(path)};
    return &textfile->output;
}
