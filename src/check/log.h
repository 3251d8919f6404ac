// SPDX-License-Identifier: GPL-2.0-or-later
/* --log-dir: a new folder for each run, with the report and each host's facts. */
#ifndef IBTOP_CHECK_LOG_FOLDER_H
#define IBTOP_CHECK_LOG_FOLDER_H

#include "base/error.h"
#include "check/result.h"
#include "model/inventory.h"

/* Zeroed, it keeps nothing. */
struct log_folder {
    char *path;
    bool has_failed;
};

bool log_folder_open(struct log_folder *log, const char *parent, struct error *error);
/* A failure to write is a warning: the report itself must still come out. */
void log_folder_add_facts(struct log_folder *log, const char *host,
                          const struct inventory *inventory);
void log_folder_add_report(struct log_folder *log, const struct report *report);
void log_folder_close(struct log_folder *log);

#endif
