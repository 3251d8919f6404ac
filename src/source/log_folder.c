// SPDX-License-Identifier: GPL-2.0-or-later
#include "source/log_folder.h"

#include "base/memory.h"
#include "base/message.h"
#include "source/new_file.h"

#include <errno.h>
#include <string.h>

bool log_folder_open(struct log_folder *log, const char *parent, const char *stem,
                     struct error *error)
{
    log->path = new_file_make_dated(parent, stem, NULL);
    return log->path || error_set(error, "can't make a folder in %s: %s; give --log-dir another",
                                  parent, strerror(errno));
}

void log_folder_add(struct log_folder *log, const char *name, const char *ending,
                    struct buffer *text)
{
    char *path = memory_format("%s/%s.%s", log->path, name, ending);
    for (char *slash = path + strlen(log->path) + 1; (slash = strchr(slash, '/'));)
        *slash = '_';
    if (!new_file_write(path, text->data, text->length) && !log->has_failed) {
        log->has_failed = true;
        message(MESSAGE_WARNING, "can't write %s: %s; the log is incomplete", path,
                strerror(errno));
    }
    free(path);
    buffer_truncate(text, 0);
}

void log_folder_announce(const struct log_folder *log, const char *what)
{
    if (!log->has_failed)
        message(MESSAGE_NOTE, "%s are in %s", what, log->path);
}

void log_folder_close(struct log_folder *log)
{
    free(log->path);
    log->path = NULL;
}
