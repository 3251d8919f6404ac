// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/finding_log.h"

#include "base/message.h"
#include "model/finding_tracker.h"

struct finding_log {
    struct output output;
    const struct style *style;
    struct finding_tracker tracker;
};

static bool report_period(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    struct finding_log *log = CONTAINER_OF(output, struct finding_log, output);
    const int64_t wall_ns = session->monitor.wall_ns;
    char time[TIME_TEXT_SIZE], lasted[NUMBER_TEXT_SIZE];
    finding_tracker_update(&log->tracker, &session->monitor);
    if (!log->tracker.started.count && !log->tracker.ended.count)
        return true;
    clock_format(time, wall_ns, log->style->time_format, false);
    VECTOR_EACH (finding, &log->tracker.ended) {
        const int64_t seconds = (wall_ns - finding->since_wall_ns + NS_PER_S / 2) / NS_PER_S;
        message(MESSAGE_NOTE, "%s ended %s on %s after %s", time, finding->rule,
                finding->row->subject->name,
                number_format_duration(lasted, (seconds > 1 ? seconds : 1) * NS_PER_S));
    }
    VECTOR_EACH (finding, &log->tracker.started)
        message(MESSAGE_NOTE, "%s started %s (%s): %s", time, finding->rule,
                severity_names[finding->severity], finding->text);
    return true;
}

static void close_log(struct output *output)
{
    struct finding_log *log = CONTAINER_OF(output, struct finding_log, output);
    finding_tracker_free(&log->tracker);
    free(log);
}

struct output *finding_log_new(const struct style *style)
{
    static const struct output_ops ops = {.period = report_period, .close = close_log};
    struct finding_log *log = memory_new(1, sizeof(*log));
    *log = (struct finding_log){
        .output = {.ops = &ops, .slow_groups = FINDING_GROUPS, .is_brief = true}, .style = style};
    return &log->output;
}
