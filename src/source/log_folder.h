// SPDX-License-Identifier: GPL-2.0-or-later
/* --log-dir: a new folder for each run. */
#ifndef IBTOP_SOURCE_LOG_FOLDER_H
#define IBTOP_SOURCE_LOG_FOLDER_H

#include "base/buffer.h"
#include "base/error.h"

/* Zeroed, it keeps nothing. */
struct log_folder {
    char *path;
    bool has_failed;
};

bool log_folder_open(struct log_folder *log, const char *parent, const char *stem,
                     struct error *error);
/* Empties `text`. A failure to write is a warning: the report itself must still come out. */
void log_folder_add(struct log_folder *log, const char *name, const char *ending,
                    struct buffer *text);
/* Says where `what` is, if all of it has been written. */
void log_folder_announce(const struct log_folder *log, const char *what);
void log_folder_close(struct log_folder *log);

#endif
