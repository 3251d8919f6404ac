// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/log.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"
#include "model/row.h"
#include "record/log_frames.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct log {
    struct history history;
    struct log_frames frames;
    const struct frame *frame; /* taken, and not yet given */
    bool needs_baseline, told_of_overlap;
    int64_t from_ns;
    struct sample sample;
};

static struct log *log_of(struct history *history)
{
    return CONTAINER_OF(history, struct log, history);
}

/* A name is all that a log tells: [HOST/]DEVICE:PORT, or for a GPU the same without a port. */
static struct subject *describe(const struct track *track, bool names_host)
{
    char name[sizeof(((struct log_row *)NULL)->host) + LOG_NAME_SIZE];
    const bool adds_host = names_host && *track->host;
    text_format(name, sizeof(name), "%s%s%s", adds_host ? track->host : "", adds_host ? "/" : "",
                track->name);
    char *slash = strchr(name, '/'), *device = slash ? slash + 1 : name,
         *colon = strrchr(device, ':');
    struct subject *subject =
        subject_new(!colon && track->has_gpu_columns ? SUBJECT_GPU : SUBJECT_PORT, name);
    subject_set(subject, FACT_NEAREST_PORT, track->nearest_port);
    if (colon) {
        *colon = '\0';
        subject_set(subject, FACT_DEVICE, device);
        subject_set(subject, FACT_PORT, colon + 1);
    }
    if (slash && (colon || subject->kind == SUBJECT_GPU)) {
        *slash = '\0';
        subject_set(subject, FACT_HOST, name);
    }
    return subject;
}

static const struct subject *subject_of(struct log *log, struct track *track)
{
    if (!track->subject) {
        track->subject = describe(track, log->frames.has_many_hosts);
        track->is_left_out = !history_selects(&log->history, track->subject);
    }
    return track->is_left_out ? NULL : track->subject;
}

static void add_row(struct log *log, const struct frame_row *row, bool is_baseline)
{
    const struct subject *subject = subject_of(log, row->track);
    if (!subject)
        return;
    if (!row->interval_ns && !log->told_of_overlap)
        message(MESSAGE_NOTE, "two runs logged %s at once; the first one's rows are shown",
                subject->name);
    log->told_of_overlap |= !row->interval_ns;
    if (!row->interval_ns)
        return;
    struct reading *reading = sample_add_reading(&log->sample, subject);
    reading->link = row->link;
    reading->before_ns = log->frame->wall_ns - row->interval_ns;
    reading->after_ns = is_baseline ? reading->before_ns : log->frame->wall_ns;
    for (uint32_t i = row->first; !is_baseline && i < row->first + row->count; i++)
        if (metric_suits(log->frame->data.items[i].metric, subject->kind))
            sample_put_datum(&log->sample, log->frame->data.items[i]);
}

static enum history_result next(struct history *history, struct sample **sample)
{
    struct log *log = log_of(history);
    sample_clear(&log->sample);
    *sample = &log->sample;
    while (!log->sample.readings.count) {
        if (!log->frame) {
            const enum history_result result = log_frames_take(&log->frames, &log->frame);
            if (result != HISTORY_SAMPLE)
                return result;
            log->needs_baseline |= log->frame->after_gap;
        }
        const bool is_baseline = log->needs_baseline;
        VECTOR_EACH (row, &log->frame->rows)
            if (log->frame->wall_ns >= log->from_ns)
                add_row(log, row, is_baseline);
        log->sample.baseline = is_baseline;
        log->sample.wall_ns = log->frame->wall_ns - (is_baseline ? log->frame->longest_ns : 0);
        if (is_baseline && log->sample.readings.count)
            log->needs_baseline = false;
        else
            log->frame = NULL;
    }
    log->from_ns = 0;
    return HISTORY_SAMPLE;
}

static void seek(struct history *history, int64_t from_ns)
{
    struct log *log = log_of(history);
    log->from_ns = from_ns;
    log->needs_baseline = true;
    if (!history->can_rewind)
        return;
    log->frame = NULL;
    log_reader_rewind(&log->frames.reader, from_ns);
    log_frames_restart(&log->frames);
}

static void close_log(struct history *history)
{
    struct log *log = log_of(history);
    sample_free(&log->sample);
    log_frames_free(&log->frames);
    free(log);
}

/* A measured interval, as the one that was asked for. */
static int64_t round_interval(int64_t measured_ns)
{
    const int64_t unit_ns =
        llabs((measured_ns + NS_PER_S / 2) % NS_PER_S - NS_PER_S / 2) < measured_ns / 20
            ? NS_PER_S
            : NS_PER_MS;
    return measured_ns < NS_PER_MS ? NS_PER_MS : (measured_ns + unit_ns / 2) / unit_ns * unit_ns;
}

static bool read_start(struct log *log, const struct history_request *request, int64_t modified_ns)
{
    struct history *history = &log->history;
    struct log_reader *reader = &log->frames.reader;
    if (log_frames_take(&log->frames, &log->frame) != HISTORY_SAMPLE)
        return false;
    history->lacks_header = reader->place.layout.is_assumed;
    if (history->can_rewind && (history->lacks_dates || request->needs_end)) {
        log_reader_survey(reader, modified_ns, request->needs_end);
        log_frames_restart(&log->frames);
        if (log_frames_take(&log->frames, &log->frame) != HISTORY_SAMPLE)
            return false;
    }
    history->first_ns = log->frame->wall_ns - log->frame->longest_ns;
    history->interval_ns = round_interval(log->frame->longest_ns);
    text_make_word(
        text_copy(history->host, sizeof(history->host), log->frame->rows.items[0].track->host));
    reader->may_wait = !history->can_rewind;
    return true;
}

struct history *log_open(const char *path, const struct history_request *request,
                         struct error *error)
{
    static const struct history_ops ops = {next, seek, close_log};
    const bool is_stdin = strcmp(path, "-") == 0;
    const int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    struct stat status = {0};
    if (fd < 0) {
        error_set(error, "can't read %s: %s", path, strerror(errno));
        return NULL;
    }
    fstat(fd, &status);
    const bool is_file = S_ISREG(status.st_mode);
    const int64_t modified_ns = is_file && status.st_mtime > 0 && status.st_mtime < UINT32_MAX
                                    ? status.st_mtime * NS_PER_S
                                    : clock_wall_ns();
    struct log *log = memory_new(1, sizeof(*log));
    log->history =
        (struct history){.ops = &ops, .can_rewind = is_file, .wait_fd = fd, .spec = request->spec};
    log->needs_baseline = true;
    log->frames.reader =
        (struct log_reader){.name = memory_copy_text(is_stdin ? "standard input" : path),
                            .history = &log->history,
                            .lines.fd = fd,
                            .place = {.wall_ns = modified_ns - (86400 - 60) * NS_PER_S,
                                      .clock_ns = -1,
                                      .layout.fallback = request->columns}};
    if (read_start(log, request, modified_ns))
        return &log->history;
    *error = log->history.error;
    history_close(&log->history);
    return NULL;
}
