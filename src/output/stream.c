// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/stream.h"

#include "output/sink.h"

#include <string.h>

struct stream {
    struct output output;
    const struct format *format;
    struct page page;
    struct sink sink;
    bool summary, muted, needs_header, has_printed;
};

static struct stream *stream_of(struct output *output)
{
    return CONTAINER_OF(output, struct stream, output);
}

static bool is_of_interest(const struct stream *stream, const struct row *row)
{
    const struct style *style = stream->page.style;
    if (row_is_retired(row) || (stream->format->is_terse && row_is_unused(row) && !style->all))
        return false;
    for (size_t i = 0; i < style->columns.count; i++)
        if (metric_suits(style->columns.ids[i], row->subject->kind))
            return true;
    return false;
}

static bool has_value(const struct stream *stream, const struct row *row, bool ever)
{
    const struct columns *columns = &stream->page.style->columns;
    double value = 0;
    for (size_t i = 0; i < columns->count; i++) {
        const enum metric_id metric = columns->ids[i];
        if (ever ? cell_mean(row->cells[metric], &value)
                 : monitor_value(stream->page.monitor, row, metric, &value))
            return true;
        if (!ever && metrics[metric].kind == KIND_TEXT && row_text(row, metric))
            return true;
    }
    return false;
}

static void select_rows(struct stream *stream, bool for_summary)
{
    struct page *page = &stream->page;
    page->rows.count = 0;
    VECTOR_EACH (row, &page->monitor->rows)
        if (is_of_interest(stream, *row) &&
            (!stream->format->is_terse || has_value(stream, *row, for_summary)))
            VECTOR_PUSH(&page->rows, *row);
    if (for_summary)
        return;
    if (page->style->sorted)
        rows_sort(&page->rows, page->style->sort);
    if (page->style->top && page->rows.count > page->style->top)
        page->rows.count = page->style->top;
}

static void add_header_if_due(struct stream *stream)
{
    enum {
        LEAST_NAME_WIDTH = 9,
        MOST_NAME_WIDTH = 40
    };
    struct page *page = &stream->page;
    if (!page->name_width || stream->needs_header) {
        page->name_width = LEAST_NAME_WIDTH;
        VECTOR_EACH (row, &page->monitor->rows) {
            const size_t length = strlen((*row)->subject->name);
            if (length > page->name_width && length <= MOST_NAME_WIDTH)
                page->name_width = length;
        }
    }
    if (stream->needs_header && stream->format->header && !page->style->no_header)
        stream->format->header(page, &stream->sink.spool.text);
    stream->needs_header = false;
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    struct stream *stream = stream_of(output);
    stream->page.session = session;
    stream->page.monitor = &session->monitor;
    stream->needs_header = !sink_is_appending();
    sink_open(&stream->sink, session);
    return true;
}

static bool print_period(struct output *output, struct session *session, struct error *error)
{
    struct stream *stream = stream_of(output);
    if (stream->muted || session->failed || sink_is_full(&stream->sink))
        return true;
    add_header_if_due(stream);
    if (!session->monitor.baseline) {
        select_rows(stream, false);
        stream->format->rows(&stream->page, &stream->sink.spool.text);
        stream->has_printed |= stream->page.rows.count > 0;
    }
    return sink_flush(&stream->sink, error);
}

static bool finish(struct output *output, struct session *session, struct error *error)
{
    struct stream *stream = stream_of(output);
    if (stream->summary && stream->format->summary && session->periods) {
        select_rows(stream, true);
        add_header_if_due(stream);
        stream->format->summary(&stream->page, &stream->sink.spool.text);
    }
    if (!sink_drain(&stream->sink, error))
        return false;
    const bool showed_nothing =
        !stream->has_printed && session->periods && session->measured && !session->failed;
    return !showed_nothing ||
           error_set(error,
                     "there was nothing to show: no selected port was up, or had a value "
                     "for these columns; %s",
                     session->feed->is_replay
                         ? "a log has only the columns that it was written with, and -o keeps all"
                         : "see 'ibtop --list-ports'");
}

static void close_stream(struct output *output)
{
    struct stream *stream = stream_of(output);
    sink_close(&stream->sink);
    VECTOR_FREE(&stream->page.rows);
    free(stream);
}

struct output *stream_new(const struct format *format, const struct style *style, bool summary)
{
    static const struct output_ops ops = {
        .start = start, .period = print_period, .finish = finish, .close = close_stream};
    struct stream *stream = memory_new(1, sizeof(*stream));
    *stream = (struct stream){.output = {.ops = &ops, .is_brief = true},
                              .format = format,
                              .page.style = style,
                              .summary = summary};
    stream_mute(&stream->output, false);
    return &stream->output;
}

void stream_mute(struct output *output, bool muted)
{
    struct stream *stream = stream_of(output);
    const struct style *style = stream->page.style;
    stream->muted = muted;
    stream->needs_header |= muted;
    stream->has_printed |= muted; /* the screen has shown it */
    output->groups = muted ? 0
                           : columns_groups(&style->columns) |
                                 (style->sorted ? GROUP_BIT(metrics[style->sort].group) : 0);
    if (!muted && stream->page.monitor && stream->page.monitor->period) {
        add_header_if_due(stream);
        stream->sink.watch.deadline_ns = 1;
    }
}

void stream_want_summary(struct output *output, bool wanted)
{
    stream_of(output)->summary = wanted;
}
