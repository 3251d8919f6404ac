// SPDX-License-Identifier: GPL-2.0-or-later
/* Recording, replay, and what --summary keeps along the way. */
#include "cli/setup.h"

#include "base/message.h"
#include "base/text.h"
#include "output/digest.h"
#include "output/stream.h"
#include "record/moment.h"
#include "record/recorder.h"
#include "record/replay.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

struct record_settings {
    const char *output;
    struct strings files;
    struct moment start, end; /* not given while their resolution is 0 */
};

static bool parse_time(const struct option_spec *spec, const char *value, void *field,
                       struct error *error)
{
    (void)spec;
    return moment_parse(value, field) ||
           error_usage(error,
                       "'%.60s' is not a time in 1970 to 2099; write 14:30, 14:30:25, '2027-01-02 "
                       "14:30' or @SECONDS",
                       value);
}

#define FIELD(name) offsetof(struct record_settings, name)
static const struct option_spec table[] = {
    {"output", 'o', "FILE", option_text, FIELD(output),
     "also record to FILE, or add to it; %Y%m%d in the name starts a file each day"},
    {"file", 'f', "FILE", option_texts, FIELD(files),
     "replay recordings, or a text or JSON log; - is standard input"},
    {"start", 's', "TIME", parse_time, FIELD(start),
     "replay from this time: 14:30, '2027-01-02 14:30:25'"},
    {"end", 'e', "TIME", parse_time, FIELD(end), "replay up to this time"},
};
const struct option_group record_options = OPTION_GROUP("History", table, struct record_settings);

static bool is_same_file(const char *left, const char *right)
{
    struct stat a, b;
    return stat(left, &a) == 0 && stat(right, &b) == 0 && a.st_dev == b.st_dev &&
           a.st_ino == b.st_ino;
}

static bool find_files(const struct record_settings *settings, struct strings *paths,
                       struct error *error)
{
    VECTOR_EACH (pattern, &settings->files)
        if (!history_find_files(*pattern, paths, error))
            return false;
    VECTOR_EACH (path, paths) {
        if (settings->output && is_same_file(*path, settings->output))
            return error_usage(error, "-f and -o both name %s; record to another file", *path);
        if (strcmp(*path, "-") == 0 && isatty(STDIN_FILENO))
            return error_usage(error,
                               "-f - reads a log from a pipe, as in: zcat log.gz | ibtop -f -");
    }
    return true;
}

static bool find_bounds(const struct record_settings *settings, const struct history *history,
                        int64_t duration_ns, int64_t *from_ns, int64_t *to_ns, struct error *error)
{
    const struct moment *start = &settings->start, *end = &settings->end;
    /* A pipe's end isn't known, so only the hour before its start counts as earlier. */
    const int64_t last_ns =
        history->last_ns ? history->last_ns : history->first_ns + 22 * 3600 * NS_PER_S;
    *from_ns = start->resolution_ns ? moment_place(start, history->first_ns, last_ns) : 0;
    *to_ns = INT64_MAX;
    if (end->resolution_ns)
        *to_ns = end->resolution_ns - 1 +
                 (*from_ns && !end->has_date ? moment_next(end, *from_ns)
                                             : moment_place(end, history->first_ns, last_ns));
    if (duration_ns && end->resolution_ns)
        return error_usage(error, "-t and -e both say when the replay ends; give one");
    if (duration_ns)
        *to_ns = duration_ns + (*from_ns > history->first_ns
                                    ? *from_ns - 1
                                    : history->first_ns + history->interval_ns / 2);
    return *from_ns <= *to_ns || error_usage(error, "-e is before -s; swap them");
}

static void tell_of_guesses(const struct setup *setup, const struct history *history, bool records)
{
    char start[TIME_TEXT_SIZE];
    if (history->lacks_dates &&
        (records || (setup->format != FORMAT_TEXT && setup->format != FORMAT_NONE) ||
         setup->style.time_format != TIME_HMS))
        message(MESSAGE_NOTE, "the log has no dates; going by %s, it starts at %s",
                history->can_rewind ? "when the file last changed" : "the time now",
                clock_format(start, history->first_ns, TIME_ISO, false));
    if (history->lacks_header && (setup->style.units != UNITS_MB || setup->columns_given))
        message(MESSAGE_NOTE,
                "the log has no header, so it is read as MB/s, and 7 or 9 fields as the default "
                "columns; if that is wrong, put a header line first");
}

/* Shows what the run that made it showed, unless the user has asked for something else. */
static void adopt(struct setup *setup, const struct history *history)
{
    struct schedule *schedule = &setup->session.schedule;
    if (!schedule->interval_given || schedule->interval_ns < history->interval_ns)
        schedule->interval_ns = history->interval_ns;
    schedule->burst_ns = history->burst_ns;
    text_copy(setup->session.monitor.host, sizeof(setup->session.monitor.host),
              *history->host ? history->host : "unknown");
    if (!setup->columns_given && history->columns.count)
        setup->style.columns = history->columns;
    if (!setup->columns_given && history->burst_ns)
        columns_add_group(&setup->style.columns, GROUP_BURST);
    setup->wants_screen &= history->can_rewind;
}

static struct history *open_history(struct setup *setup, const struct record_settings *settings,
                                    struct error *error)
{
    struct history_request request = {
        .spec = &setup->selection.spec,
        .columns = setup->columns_given ? &setup->style.columns : NULL,
        .needs_end =
            setup->wants_screen || settings->start.resolution_ns || settings->end.resolution_ns};
    struct history *history = NULL;
    if (find_files(settings, &request.paths, error))
        history = history_open(&request, error);
    strings_free(&request.paths);
    return history;
}

bool setup_replay(struct setup *setup, struct error *error)
{
    const struct record_settings *settings =
        invocation_settings(setup->invocation, &record_options);
    int64_t from_ns = 0, to_ns = 0;
    if (!settings->files.count)
        return (!settings->start.resolution_ns && !settings->end.resolution_ns) ||
               error_usage(error,
                           "-s and -e bound a replay, so they go with -f; -t ends a live run");
    if (setup->invocation->operands.command)
        return error_usage(error, "a command is watched live, so it can't go with -f");
    if (setup->session.schedule.burst_ns)
        return error_usage(error, "--burst samples live ports; a replay shows the bursts that "
                                  "were recorded, so leave it out");
    /* A screen needs the keyboard, and would record what it jumps over twice. */
    VECTOR_EACH (path, &settings->files)
        setup->wants_screen &= !settings->output && strcmp(*path, "-") != 0;
    struct history *history = open_history(setup, settings, error);
    if (!history)
        return false;
    if (!find_bounds(settings, history, setup->session.schedule.duration_ns, &from_ns, &to_ns,
                     error)) {
        history_close(history);
        return false;
    }
    tell_of_guesses(setup, history, settings->output);
    adopt(setup, history);
    return session_set_feed(&setup->session, replay_new(history, from_ns, to_ns), error);
}

static void add_summary(struct setup *setup)
{
    struct session *session = &setup->session;
    session_add_output(
        session,
        digest_new(&setup->style, DIGEST_P95 | (session->feed->is_replay ? DIGEST_FINDINGS : 0)));
    if (setup->format != FORMAT_NONE)
        return;
    struct output *summary_alone = stream_new(&format_text, &setup->style, true);
    stream_mute(summary_alone, true);
    session_add_output(session, summary_alone);
}

bool setup_recording(struct setup *setup, struct error *error)
{
    const struct record_settings *settings =
        invocation_settings(setup->invocation, &record_options);
    if (setup->wants_summary)
        add_summary(setup);
    else if (setup->wants_screen && setup->session.schedule.duration_ns) /* it leaves one too */
        session_add_output(&setup->session, digest_new(&setup->style, 0));
    if (!settings->output)
        return true;
    if (strcmp(settings->output, "-") == 0)
        return error_usage(error, "-o needs a file; for standard output, use --format json");
    struct output *recorder = recorder_new(settings->output, &setup->invocation->root, error);
    if (recorder)
        session_add_output(&setup->session, recorder);
    return recorder != NULL;
}
