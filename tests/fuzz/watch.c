// SPDX-License-Identifier: GPL-2.0-or-later
/* Samples on their way through the model, the findings and each format; and the text log's target.
 */
#include "base/clock.h"
#include "base/lines.h"
#include "base/text.h"
#include "fuzz/fuzz.h"
#include "model/finding.h"
#include "output/digest.h"
#include "output/formats.h"
#include "output/notices.h"
#include "output/stream.h"
#include "record/replay.h"
#include "session/session.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static void check_row(const struct row *row)
{
    REQUIRE(is_safe(row->subject->name) && !strchr(row->subject->name, ' '));
    REQUIRE(is_amount(row->seconds) && (double)row->link.bits_per_s <= 1e15);
    for (size_t i = 0; i < row->present.count; i++) {
        const enum metric_id metric = row->present.ids[i];
        double value = 0;
        REQUIRE(!row_latest(row, metric, &value) || is_amount(value));
        REQUIRE(!cell_mean(row->cells[metric], &value) || is_amount(value));
        REQUIRE(is_amount(row->cells[metric]->total) && is_amount(row->cells[metric]->peak));
    }
}

static bool check_period(struct output *output, struct session *session, struct error *error)
{
    (void)output, (void)error;
    struct findings findings = {0};
    VECTOR_EACH (row, &session->monitor.rows)
        check_row(*row);
    findings_collect(&session->monitor, &findings);
    VECTOR_EACH (finding, &findings)
        REQUIRE(is_safe(finding->text));
    VECTOR_FREE(&findings);
    return true;
}

static void keep_output(struct output *output)
{
    (void)output;
}

static void add_outputs(struct session *session, const struct style *style)
{
    static const struct output_ops ops = {.period = check_period, .close = keep_output};
    static struct output checker = {.ops = &ops, .groups = FINDING_GROUPS};
    struct error error;

    session_add_output(session, &checker);
    session_add_output(session, notices_new(style));
    session_add_output(session, digest_new(style, DIGEST_P95 | DIGEST_FINDINGS));
    for (enum format_choice choice = 0; choice < FORMAT_NONE; choice++) {
        const struct format *format = format_by_choice(choice, &error);
        if (format)
            session_add_output(session, stream_new(format, style, true));
    }
}

static void check_printed(int fd)
{
    struct lines lines = {.fd = fd};
    REQUIRE(lseek(fd, 0, SEEK_SET) == 0);
    for (const char *line = NULL; (line = lines_next(&lines));)
        REQUIRE(lines.overlong || (!lines.binary && !lines.unfinished && is_safe(line)));
    lines_free(&lines);
}

bool fuzz_watch(struct feed *feed, struct schedule schedule)
{
    const int printed = fuzz_file("", 0), output = dup(STDOUT_FILENO);
    struct style style = {.time_format = TIME_ISO};
    struct session session;
    struct error error = {0};
    sigset_t signals; /* a session leaves SIGINT blocked */

    for (enum metric_group group = 0; group < GROUP_COUNT; group++)
        columns_add_group(&style.columns, group);
    REQUIRE(pthread_sigmask(SIG_BLOCK, NULL, &signals) == 0 && dup2(printed, STDOUT_FILENO) >= 0);
    REQUIRE(session_init(&session, &error) && session_set_feed(&session, feed, &error));
    session.schedule = schedule;
    add_outputs(&session, &style);
    const bool ended_well = session_run(&session, &error);
    REQUIRE(ended_well || *error.text);
    session_free(&session);
    REQUIRE(pthread_sigmask(SIG_SETMASK, &signals, NULL) == 0 && dup2(output, STDOUT_FILENO) >= 0);
    check_printed(printed);
    close(printed);
    close(output);
    return ended_well;
}

static bool replay(const char *path, bool regroups)
{
    const struct spec everything = {0};
    struct history_request request = {.spec = &everything, .needs_end = true};
    struct error error = {0};
    strings_add(&request.paths, path);
    struct history *history = history_open(&request, &error);
    strings_free(&request.paths);
    REQUIRE(history || *error.text);
    if (!history)
        return false;
    const struct schedule schedule = {.interval_ns =
                                          history->interval_ns + (regroups ? NS_PER_S : 0),
                                      .interval_given = regroups,
                                      .burst_ns = history->burst_ns};
    return fuzz_watch(replay_new(history, regroups ? history->first_ns + 1 : 0, INT64_MAX),
                      schedule);
}

/* One that is sound is replayed again, as with -s and a longer interval. */
bool fuzz_replay(const char *path)
{
    const bool is_sound = replay(path, false);
    if (is_sound)
        replay(path, true);
    return is_sound;
}

bool fuzz_text_log(const struct fuzz_input *input)
{
    char path[32];
    const int fd = fuzz_file(input->bytes, input->size);
    const bool replayed = fuzz_replay(text_format(path, sizeof(path), "/proc/self/fd/%d", fd));
    close(fd);
    return replayed;
}
