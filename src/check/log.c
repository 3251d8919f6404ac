// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/log.h"

#include "check/report_text.h"

void log_add_facts(struct log_folder *log, const char *host, const struct inventory *inventory)
{
    struct buffer text = {0};
    if (!log->path)
        return;
    inventory_write(inventory, false, &text);
    log_folder_add(log, host, "facts", &text);
    buffer_free(&text);
}

void log_add_report(struct log_folder *log, const struct report *report)
{
    struct buffer text = {0};
    struct error no_json;
    if (!log->path)
        return;
    report_add_text(report, (struct report_style){.is_verbose = true}, &text);
    log_folder_add(log, "report", "txt", &text);
    if (report_add_json(report, &text, &no_json))
        log_folder_add(log, "report", "json", &text);
    buffer_free(&text);
    log_folder_announce(log, "the report and the facts");
}
