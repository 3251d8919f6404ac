// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/log_folder.h"

#include "base/message.h"
#include "check/report_text.h"
#include "source/new_file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

static void make_parents(const char *folder)
{
    char *path = memory_format("%s/", folder);
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0777);
        *slash = '/';
    }
    free(path);
}

bool log_folder_open(struct log_folder *log, const char *parent, struct error *error)
{
    char stamp[32];
    struct tm local;
    const time_t now = time(NULL);
    strftime(stamp, sizeof(stamp), "%Y%m%d_%H%M%S", localtime_r(&now, &local));
    make_parents(parent);
    for (unsigned attempt = 1;; attempt++) {
        log->path =
            memory_format(attempt > 1 ? "%s/check_%s_%u" : "%s/check_%s", parent, stamp, attempt);
        if (mkdir(log->path, 0777) == 0)
            return true;
        const int cause = errno;
        log_folder_close(log);
        if (cause != EEXIST)
            return error_set(error, "can't make a folder in %s: %s; give --log-dir another", parent,
                             strerror(cause));
    }
}

/* Empties `text`. */
static void add_file(struct log_folder *log, const char *name, const char *ending,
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

void log_folder_add_facts(struct log_folder *log, const char *host,
                          const struct inventory *inventory)
{
    struct buffer text = {0};
    if (!log->path)
        return;
    inventory_write(inventory, false, &text);
    add_file(log, host, "facts", &text);
    buffer_free(&text);
}

void log_folder_add_report(struct log_folder *log, const struct report *report)
{
    struct buffer text = {0};
    struct error no_json;
    if (!log->path)
        return;
    report_add_text(report, (struct report_style){.is_verbose = true}, &text);
    add_file(log, "report", "txt", &text);
    if (report_add_json(report, &text, &no_json))
        add_file(log, "report", "json", &text);
    buffer_free(&text);
    if (!log->has_failed)
        message(MESSAGE_NOTE, "the report and the facts are in %s", log->path);
}

void log_folder_close(struct log_folder *log)
{
    free(log->path);
    log->path = NULL;
}
