// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/textfile.h"

#include "base/courier.h"
#include "base/message.h"
#include "output/prometheus.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define HUNG_DISK "--textfile: the disk of %s doesn't answer, so the file is out of date"

struct textfile {
    struct output output;
    struct columns columns;
    char *path;
    mode_t mode;
    struct buffer text;
    struct courier *courier;
    bool told_of_hang;
};

static struct textfile *textfile_of(struct output *output)
{
    return CONTAINER_OF(output, struct textfile, output);
}

/* Beside the file, since a rename can't cross file systems; not *.prom, which would be read. */
static bool write_draft(char *draft, mode_t mode, const char *text)
{
    const int fd = mkostemp(draft, O_CLOEXEC);
    if (fd < 0)
        return false;
    const bool written = fchmod(fd, mode) == 0 && dprintf(fd, "%s", text) >= 0;
    return close(fd) == 0 && written;
}

/* Without a text it only tries. */
static bool write_file(const void *address, int mode, const char *text, struct error *error)
{
    const char *path = address;
    char *draft = memory_format("%s.XXXXXX", path);
    const bool done =
        write_draft(draft, (mode_t)mode, text ? text : "") && (!text || !rename(draft, path));
    if (!done)
        error_set(error, "--textfile: can't write %s: %s; %s", path, strerror(errno),
                  errno == ENOSPC || errno == EDQUOT ? "free some space"
                                                     : "its folder must exist and be writable");
    if (!done || !text)
        unlink(draft);
    free(draft);
    return done;
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    (void)session;
    struct textfile *textfile = textfile_of(output);
    const struct courier_plan plan = {write_file, textfile->path, strlen(textfile->path) + 1, true};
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
    return write_file(textfile->path, (int)textfile->mode, NULL, error) &&
           (textfile->courier = courier_start(&plan, error));
}

static bool write_period(struct output *output, struct session *session, struct error *error)
{
    struct textfile *textfile = textfile_of(output);
    const bool hangs = courier_hangs(textfile->courier);
    if (hangs && !textfile->told_of_hang)
        message(MESSAGE_WARNING, HUNG_DISK, textfile->path);
    textfile->told_of_hang = hangs;
    buffer_truncate(&textfile->text, 0);
    prometheus_add(session, &session->monitor.rows, &textfile->columns, &textfile->text);
    courier_send(textfile->courier, (int)textfile->mode, buffer_text(&textfile->text));
    return courier_check(textfile->courier, error);
}

static bool finish(struct output *output, struct session *session, struct error *error)
{
    (void)session;
    struct textfile *textfile = textfile_of(output);
    return courier_drain(textfile->courier) ? courier_check(textfile->courier, error)
                                            : error_set(error, HUNG_DISK, textfile->path);
}

static void close_textfile(struct output *output)
{
    struct textfile *textfile = textfile_of(output);
    courier_stop(textfile->courier);
    buffer_free(&textfile->text);
    free(textfile->path);
    free(textfile);
}

struct output *textfile_new(const char *path, const struct columns *columns)
{
    static const struct output_ops ops = {
        .start = start, .period = write_period, .finish = finish, .close = close_textfile};
    struct textfile *textfile = memory_new(1, sizeof(*textfile));
    *textfile = (struct textfile){.output = {.ops = &ops, .slow_groups = columns_groups(columns)},
                                  .columns = *columns,
                                  .path = memory_copy_text(path)};
    return &textfile->output;
}
