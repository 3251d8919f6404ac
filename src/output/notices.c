// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/notices.h"

#include "base/message.h"
#include "model/stuck.h"

#include <string.h>

enum {
    TOLD_NOT_UP = VALUE_STATUS_COUNT,
    MOST_NAMED = 4
};

/* One message for all rows with the same trouble. */
struct notice {
    char *text;
    struct buffer names;
    size_t rows;
};

struct notices {
    struct output output;
    const struct style *style;
    VECTOR(uint32_t) told; /* by row index: a bit for each status */
    VECTOR(struct notice) pending;
    uint64_t untimed_period; /* a busy host makes one row after another late: that is said once */
};

static const char *const reasons[VALUE_STATUS_COUNT] = {
    [VALUE_MISSING] = "the device has no such counter",
    [VALUE_DENIED] = "no permission; run as root",
    [VALUE_UNREADABLE] = "it can't be read",
    [VALUE_GONE] = "the device is gone; it is followed again if it returns",
    [VALUE_STUCK] = "the counter is stuck at its maximum",
    [VALUE_RESET] = "another tool reset the counters",
    [VALUE_RESTARTED] = "the counters started again",
    [VALUE_UNTIMED] = "the device answered too late to time the count; a longer interval helps",
    [VALUE_NO_LINK_RATE] = "the link's rate can't be read",
};

static struct notices *notices_of(struct output *output)
{
    return CONTAINER_OF(output, struct notices, output);
}

static void add_notice(struct notices *notices, const struct row *row, const char *text)
{
    struct notice *notice = NULL;
    VECTOR_EACH (known, &notices->pending)
        if (strcmp(known->text, text) == 0)
            notice = known;
    if (!notice) {
        VECTOR_PUSH(&notices->pending, (struct notice){.text = memory_copy_text(text)});
        notice = &notices->pending.items[notices->pending.count - 1];
    }
    if (notice->rows++ < MOST_NAMED)
        buffer_join(&notice->names, ", ", row->subject->name);
}

static enum value_status status_now(const struct monitor *monitor, const struct row *row,
                                    enum metric_id metric)
{
    return row->cells[metric] && row->cells[metric]->period == monitor->period
               ? row->cells[metric]->status
               : VALUE_PENDING;
}

/* Each row has its own command, so on a fabric only the first few get a line each. */
static void add_clearing(const struct notices *notices, const struct row *row, struct buffer *text)
{
    struct buffer command = {0};
    if (notices->pending.count < MOST_NAMED && stuck_add_command(row, METRIC_COUNT, &command))
        buffer_format(text, "; to clear it: %s", buffer_text(&command));
    else
        buffer_add(text, "; 'perfquery -R' on the port clears it");
    buffer_free(&command);
}

static void explain_status(struct notices *notices, const struct monitor *monitor,
                           const struct row *row, enum value_status status)
{
    const struct columns *columns = &notices->style->columns;
    const bool is_sources = status == VALUE_MISSING || status == VALUE_DENIED ||
                            status == VALUE_UNREADABLE || status == VALUE_RESTARTED ||
                            status == VALUE_GONE;
    struct buffer text = {0};
    size_t count = 0;
    for (size_t i = 0; i < columns->count; i++) {
        char heading[HEADING_SIZE];
        if (status_now(monitor, row, columns->ids[i]) != status)
            continue;
        buffer_join(&text, ", ", display_heading(heading, columns->ids[i], notices->style->units));
        count++;
    }
    if (count == columns->count && count > 1) {
        buffer_truncate(&text, 0);
        buffer_add(&text, "values");
    }
    buffer_format(&text, " unknown: %s",
                  is_sources && row->problem ? row->problem : reasons[status]);
    if (status == VALUE_STUCK)
        add_clearing(notices, row, &text);
    add_notice(notices, row, buffer_text(&text));
    buffer_free(&text);
}

static void explain_row(struct notices *notices, const struct monitor *monitor,
                        const struct row *row)
{
    uint32_t *told = &notices->told.items[row->index];
    const struct columns *columns = &notices->style->columns;
    if (link_is_short_of_up(&row->link) && row->subject->named && !(*told & 1U << TOLD_NOT_UP)) {
        char *text = memory_format("not up (%s): %s", link_state_names[row->link.state],
                                   link_explain_state(&row->link));
        add_notice(notices, row, text);
        free(text);
        *told |= 1U << TOLD_NOT_UP;
    }
    if (row_is_unused(row) && !notices->style->all)
        return;
    for (size_t i = 0; i < columns->count; i++) {
        const enum value_status status = status_now(monitor, row, columns->ids[i]);
        if (status != VALUE_KNOWN && status != VALUE_PENDING && !(*told & 1U << status)) {
            *told |= 1U << status;
            if (status == VALUE_UNTIMED && !notices->untimed_period)
                notices->untimed_period = monitor->period;
            if (status != VALUE_UNTIMED || notices->untimed_period == monitor->period)
                explain_status(notices, monitor, row, status);
        }
    }
}

/* Whether no wait can help: every port lacks its counters, or the permission to read them. */
static bool is_hopeless(const struct session *session)
{
    if (!session->feed->is_local || !session->monitor.baseline ||
        session->schedule.groups != GROUP_BIT(GROUP_TRAFFIC))
        return false;
    VECTOR_EACH (row, &session->monitor.rows)
        for (enum metric_id metric = 0;
             metric <= METRIC_TX_BYTES && (*row)->subject->kind == SUBJECT_PORT; metric++)
            if (row_status(*row, metric) != VALUE_MISSING &&
                row_status(*row, metric) != VALUE_DENIED)
                return false;
    return session->monitor.rows.count > 0;
}

static void tell_if_none_is_up(const struct notices *notices, const struct session *session)
{
    const struct rows *rows = &session->monitor.rows;
    if (!session->feed->is_local || !session->monitor.baseline || !rows->count ||
        notices->style->all)
        return;
    VECTOR_EACH (row, rows)
        if ((*row)->subject->kind == SUBJECT_PORT && !row_is_unused(*row))
            return;
    message(MESSAGE_WARNING, "no port is up yet; %s: %s", rows->items[0]->subject->name,
            link_explain_state(&rows->items[0]->link));
}

static bool explain_period(struct output *output, struct session *session, struct error *error)
{
    struct notices *notices = notices_of(output);
    const struct monitor *monitor = &session->monitor;
    while (notices->told.count < monitor->rows.count)
        VECTOR_PUSH(&notices->told, 0);
    VECTOR_EACH (row, &monitor->rows)
        explain_row(notices, monitor, *row);
    tell_if_none_is_up(notices, session);
    const bool hopeless = notices->pending.count && is_hopeless(session);
    VECTOR_EACH (notice, &notices->pending) {
        if (notice->rows > MOST_NAMED)
            buffer_format(&notice->names, " and %zu more", notice->rows - MOST_NAMED);
        if (hopeless && notice == &notices->pending.items[notices->pending.count - 1])
            error_set(error, "%s: %s", buffer_text(&notice->names), notice->text);
        else
            message(MESSAGE_WARNING, "%s: %s", buffer_text(&notice->names), notice->text);
        buffer_free(&notice->names);
        free(notice->text);
    }
    notices->pending.count = 0;
    return !hopeless;
}

static void close_notices(struct output *output)
{
    struct notices *notices = notices_of(output);
    VECTOR_FREE(&notices->told);
    VECTOR_FREE(&notices->pending);
    free(notices);
}

static void show_progress(struct output *output, const char *text)
{
    (void)output;
    message_progress(text);
}

struct output *notices_new(const struct style *style)
{
    static const struct output_ops ops = {
        .period = explain_period, .progress = show_progress, .close = close_notices};
    struct notices *notices = memory_new(1, sizeof(*notices));
    *notices = (struct notices){.output = {.ops = &ops, .is_brief = true}, .style = style};
    return &notices->output;
}
