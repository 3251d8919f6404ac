// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/log_folder.h"

#include "base/message.h"
#include "check/report_text.h"
#include "source/new_file.h"

#include <errno.h>
#include <string.h>

bool log_folder_open(struct log_folder *log, const char *parent, struct error *error)
{
    log->path = new_file_make_dated(parent, "check", NULL);
    return log->path || error_set(error, "can't make a folder in %s: %s; give --log-dir another",
                                  parent, strerror(errno));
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
