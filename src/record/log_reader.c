// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/log_reader.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"

#include <poll.h>
#include <string.h>
#include <unistd.h>

#define DAY_NS (86400 * NS_PER_S)
enum {
    LINES_PER_MARK = 4096,
    MOST_TOLD = 10,
    HOPELESS_LINES = 1000
};

static enum history_result take_line(struct log_reader *reader, char **line)
{
    struct lines *lines = &reader->lines;
    if (!reader->may_wait)
        *line = lines_next(lines);
    while (reader->may_wait && !(*line = lines_take(lines)) && !lines->ended)
        if (poll(&(struct pollfd){.fd = lines->fd, .events = POLLIN}, 1, 0) <= 0 ||
            lines_fill(lines) < 0)
            return HISTORY_WAIT;
    return *line ? HISTORY_SAMPLE : HISTORY_END;
}

static void leave_mark(struct log_reader *reader)
{
    const struct lines *lines = &reader->lines;
    if (!reader->history->can_rewind || lines->skipping ||
        lines->number < reader->marks.count * LINES_PER_MARK)
        return;
    reader->place.offset =
        lseek(lines->fd, 0, SEEK_CUR) - (off_t)(lines->held.length - lines->start);
    reader->place.line = lines->number;
    VECTOR_PUSH(&reader->marks, reader->place);
}

static enum log_line parse(struct log_reader *reader, char *line)
{
    if (text_starts_with(line, "SQLite format 3"))
        return log_row_refuse(&reader->row, "a recording must be a plain file, given by its name");
    if (text_starts_with(line, "time,host,port,"))
        return log_row_refuse(&reader->row,
                              "CSV can't be replayed; record with -o or --format json");
    if (reader->lines.binary)
        return log_row_refuse(&reader->row,
                              "it is not plain text; unpack the file, or convert it to UTF-8");
    if (reader->lines.overlong)
        return log_row_refuse(&reader->row, "it is longer than %d bytes", LINE_LENGTH_MAX);
    const char *first = line + strspn(line, " \t\r");
    if (strchr(first, '\r'))
        return log_row_refuse(&reader->row,
                              "CR alone ends its lines; convert with: tr '\\r' '\\n'");
    if (*first == '[' && !reader->has_rows)
        return log_row_refuse(&reader->row, "if it is a JSON array, split it with: jq -c '.[]'");
    if (*first == '{')
        return log_json_parse(line, &reader->row);
    return log_text_parse(&reader->place.layout, line, reader->lines.unfinished, &reader->row);
}

/* Each line is told of once, however often a screen goes back over it. */
static void tell_of_line(struct log_reader *reader, bool is_bad)
{
    const size_t number = reader->lines.number;
    if (!reader->first_bad_line && is_bad) {
        reader->first_bad_line = number;
        text_copy(reader->first_problem, sizeof(reader->first_problem), reader->row.problem);
    }
    if (reader->is_quiet || number <= reader->checked_line)
        return;
    reader->checked_line = number;
    reader->bad_lines += is_bad;
    /* Before the first row, this may be no log at all, and one message says that better. */
    if ((reader->has_rows || !is_bad) && reader->told_lines++ < MOST_TOLD)
        message(MESSAGE_WARNING, "%s: line %zu: %s", reader->name, number, reader->row.problem);
}

static void take_row(struct log_reader *reader)
{
    const struct moment *time = &reader->row.time;
    const int64_t late_ns = 2 * NS_PER_S; /* of two runs that append at once, one may lag */
    if (!reader->has_rows && reader->bad_lines)
        message(MESSAGE_WARNING, "%s: line %zu: %s", reader->name, reader->first_bad_line,
                reader->first_problem);
    reader->has_rows = true;
    if (time->has_date)
        reader->place.wall_ns = time->ns;
    else if (time->ns != reader->place.clock_ns)
        reader->place.wall_ns = moment_next(time, reader->place.wall_ns - late_ns);
    reader->place.clock_ns = time->ns;
    reader->history->lacks_dates |= !time->has_date;
}

static enum history_result end(struct log_reader *reader)
{
    struct error error;
    if (reader->lines.failure)
        error_set(&error, "can't read %s: %s", reader->name, strerror(reader->lines.failure));
    else if (reader->has_rows)
        return HISTORY_END;
    else if (reader->first_bad_line)
        error_set(&error,
                  "%s is neither a recording nor a text or JSON log of ibtop's: line %zu: %s",
                  reader->name, reader->first_bad_line, reader->first_problem);
    else
        error_set(&error, "%s holds no samples", reader->name);
    history_note_failure(reader->history, &error);
    return HISTORY_END;
}

enum history_result log_reader_next(struct log_reader *reader)
{
    const int64_t latest_ns = INT64_C(4102444800) * NS_PER_S; /* 2100 */
    while (reader->has_rows || reader->bad_lines < HOPELESS_LINES) {
        char *line = NULL;
        leave_mark(reader);
        const enum history_result result = take_line(reader, &line);
        if (result != HISTORY_SAMPLE)
            return result == HISTORY_END ? end(reader) : result;
        enum log_line kind = parse(reader, line);
        if (kind == LOG_ROW && !reader->row.time.has_date && reader->place.wall_ns > latest_ns)
            kind = log_row_refuse(&reader->row, "the times run backwards too often");
        if (kind == LOG_ROW) {
            take_row(reader);
            return HISTORY_SAMPLE;
        }
        reader->after_header |= kind == LOG_HEADER;
        if (kind != LOG_OTHER && *reader->row.problem)
            tell_of_line(reader, kind == LOG_BAD);
        if (!reader->has_rows && reader->lines.overlong)
            break; /* it may never end */
    }
    return end(reader);
}

void log_reader_rewind(struct log_reader *reader, int64_t wall_ns)
{
    size_t index = 0;
    while (index + 1 < reader->marks.count && reader->marks.items[index + 1].wall_ns < wall_ns)
        index++;
    /* Two whole samples before it tell how long its intervals are. */
    for (unsigned changes = 0; index && changes < 2; index--)
        changes += reader->marks.items[index - 1].wall_ns != reader->marks.items[index].wall_ns;
    reader->place = reader->marks.items[index];
    lseek(reader->lines.fd, reader->place.offset, SEEK_SET);
    lines_free(&reader->lines);
    reader->lines = (struct lines){.fd = reader->lines.fd, .number = reader->place.line};
}

static void read_to_end(struct log_reader *reader)
{
    reader->history->last_ns = 0;
    do {
        if (reader->place.wall_ns > reader->history->last_ns && reader->lines.number)
            reader->history->last_ns = reader->place.wall_ns;
    } while (log_reader_next(reader) == HISTORY_SAMPLE);
}

void log_reader_survey(struct log_reader *reader, int64_t modified_ns, bool needs_marks)
{
    struct history *history = reader->history;
    const bool had_dates = !history->lacks_dates;
    reader->is_quiet = true;
    read_to_end(reader);
    /* The last row was written at most a day before the file last changed. */
    const int64_t ahead_ns = history->last_ns - modified_ns - 60 * NS_PER_S;
    const int64_t shift_ns = !had_dates && ahead_ns > 0 ? (ahead_ns / DAY_NS + 1) * DAY_NS : 0;
    if (shift_ns && shift_ns < reader->marks.items[0].wall_ns) {
        reader->marks.count = 1;
        reader->marks.items[0].wall_ns -= shift_ns;
        history->last_ns -= shift_ns;
        log_reader_rewind(reader, 0);
        if (needs_marks)
            read_to_end(reader);
    }
    log_reader_rewind(reader, 0);
    reader->is_quiet = false;
}

void log_reader_close(struct log_reader *reader)
{
    if (reader->bad_lines && reader->has_rows)
        message(MESSAGE_WARNING, "%s: %zu %s could not be read", reader->name, reader->bad_lines,
                reader->bad_lines == 1 ? "line" : "lines");
    if (reader->lines.fd > STDERR_FILENO)
        close(reader->lines.fd);
    free(reader->name);
    lines_free(&reader->lines);
    VECTOR_FREE(&reader->marks);
}
