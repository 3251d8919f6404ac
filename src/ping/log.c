// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/log.h"

#include "base/number.h"
#include "base/text.h"
#include "output/csv.h"
#include "source/new_file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct ping_log {
    const struct ping_tally *tally;
    FILE *stream;
    char *path;
    char **targets; /* the three cells of each, made once */
    struct buffer row;
    size_t row_count;
    int failure;
};

struct ping_log *ping_log_open(const char *folder, const struct ping_tally *tally,
                               struct error *error)
{
    struct ping_log *log = memory_new(1, sizeof(*log));
    log->tally = tally;
    log->targets = memory_new(tally->file->addresses.count, sizeof(*log->targets));
    log->path = new_file_make_dated(folder, "net_check", ".csv");
    log->stream = log->path ? fopen(log->path, "we") : NULL;
    if (!log->stream) {
        error_set(error,
                  "can't make a log in %s: %s; give --log-dir a folder that you may write to",
                  folder, strerror(errno));
        ping_log_free(log);
        return NULL;
    }
    fputs("source_host,source_rail,device,interface,source_ip,target_host,target_rail,target_ip,"
          "status,sent,received,loss_percent,min_ms,avg_ms,max_ms,mdev_ms,error" CSV_LINE_END,
          log->stream);
    return log;
}

const char *ping_log_path(const struct ping_log *log)
{
    return log->row_count ? log->path : NULL;
}

static void add_text(struct buffer *row, const char *text)
{
    csv_add_text(row, text);
    buffer_add_char(row, ',');
}

static void add_number(struct buffer *row, bool is_known, double value, unsigned decimals)
{
    char text[NUMBER_TEXT_SIZE];
    if (is_known)
        buffer_add_bytes(row, text, number_format_fixed(text, value, decimals));
    buffer_add_char(row, ',');
}

static const char *target_cells(struct ping_log *log, const struct ping_link *link)
{
    const struct hostfile *file = log->tally->file;
    char **cells = &log->targets[link->host * file->rail_count + link->to];
    if (!*cells) {
        struct buffer text = {0};
        char address[ADDRESS_TEXT_SIZE];
        add_text(&text, file->names.items[link->host]);
        add_number(&text, true, link->to, 0);
        add_text(&text, address_format(address, hostfile_address(file, link->host, link->to)));
        *cells = memory_copy_text(buffer_text(&text));
        buffer_free(&text);
    }
    return *cells;
}

void ping_log_add(struct ping_log *log, size_t sender, const struct ping_link *link)
{
    const struct sender *source = &log->tally->senders.items[sender];
    const struct local_rail *rail = &source->rails[link->from];
    const double times_ms[] = {link->min_ms, link->mean_ms, link->max_ms, link->mdev_ms};
    const bool tested = link->status != PING_UNTESTED;
    struct buffer *row = &log->row;
    buffer_truncate(row, 0);
    add_text(row, source->name);
    add_number(row, true, link->from, 0);
    add_text(row, rail->facts[RAIL_DEVICE]);
    add_text(row, rail->facts[RAIL_INTERFACE]);
    add_text(row,
             local_rail_address(rail, hostfile_address(log->tally->file, link->host, link->to)));
    buffer_add(row, target_cells(log, link));
    add_text(row, ping_status_names[link->status]);
    add_number(row, tested, link->sent, 0);
    add_number(row, tested, link->received, 0);
    add_number(row, tested, ping_link_loss_percent(link), 2);
    for (size_t i = 0; i < LENGTH(times_ms); i++)
        add_number(row, tested && link->received, times_ms[i], 3);
    csv_add_text(row, ping_cause_text(link->cause));
    buffer_add(row, CSV_LINE_END);
    if (fwrite(row->data, row->length, 1, log->stream) != 1 && !log->failure)
        log->failure = errno;
    log->row_count++;
}

bool ping_log_finish(struct ping_log *log, struct error *error)
{
    if (fclose(log->stream) != 0 && !log->failure)
        log->failure = errno;
    log->stream = NULL;
    if (!log->row_count)
        unlink(log->path);
    return !log->failure || error_set(error, "can't write %s: %s; give --log-dir another folder",
                                      log->path, strerror(log->failure));
}

void ping_log_free(struct ping_log *log)
{
    if (!log)
        return;
    for (size_t i = 0; i < log->tally->file->addresses.count; i++)
        free(log->targets[i]);
    free(log->targets);
    free(log->path);
    buffer_free(&log->row);
    free(log);
}
