// SPDX-License-Identifier: GPL-2.0-or-later
/* What to show, and the stream on stdout. */
#include "cli/setup.h"

#include "base/table.h"
#include "base/text.h"
#include "output/formats.h"
#include "output/notices.h"
#include "output/stream.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* A choice that remembers whether it was made. */
struct choice {
    int index;
    bool given;
};

struct stream_settings {
    bool quiet, no_header, summary;
    struct choice format, time_format;
    enum units units;
    struct strings groups, columns;
    const char *sort;
    uint64_t top;
};

static bool parse_choice(const struct option_spec *spec, const char *value, void *field,
                         struct error *error)
{
    struct choice *choice = field;
    choice->given = true;
    return option_choice(spec, value, &choice->index, error);
}

#define FIELD(name) offsetof(struct stream_settings, name)
static const struct option_spec table[] = {
    {"quiet", 'q', NULL, option_flag, FIELD(quiet), "stream, even on a terminal"},
    {"format", 0, "text|csv|json|prometheus|none", parse_choice, FIELD(format),
     "the stream's format (text)"},
    {"show", 0, "GROUPS", option_texts, FIELD(groups),
     "these groups of columns: traffic, link, errors, congestion, pfc, gpu, processes"},
    {"columns", 0, "METRICS", option_texts, FIELD(columns), "these columns; 'help' lists them"},
    {"sort", 0, "METRIC", option_text, FIELD(sort), "rows by this metric, highest first"},
    {"top", 0, "N", option_count, FIELD(top), "only the first N rows by --sort (%ifutil)"},
    {"units", 0, "MB|Mbit|Gbit", option_choice, FIELD(units),
     "for byte rates; MB is 2^20 bytes (MB)"},
    {"time-format", 0, "hms|iso|epoch", parse_choice, FIELD(time_format),
     "for the time column (hms)"},
    {"no-header", 0, NULL, option_flag, FIELD(no_header), "leave out the header line"},
    {"summary", 0, NULL, option_flag, FIELD(summary),
     "end with each port's average, peak and totals"},
};
const struct option_group stream_options = OPTION_GROUP("Output", table, struct stream_settings);

static void list_columns(enum units units)
{
    struct table list = {.alignment = "llll"};
    struct buffer text = {0};
    for (const char *const *heading =
             (const char *const[]){"NAME", "HEADING", "GROUP", "MEANING", NULL};
         *heading; heading++)
        table_add(&list, "%s", *heading);
    for (enum metric_id id = 0; id < METRIC_COUNT; id++) {
        char heading[HEADING_SIZE];
        table_add(&list, "%s", metrics[id].name);
        table_add(&list, "%s", display_heading(heading, id, units));
        table_add(&list, "%s", metric_group_names[metrics[id].group]);
        table_add(&list, "%s", metrics[id].help);
    }
    table_render(&list, &text);
    fputs(buffer_text(&text), stdout);
    buffer_free(&text);
}

static bool add_group(struct columns *columns, const char *name, struct error *error)
{
    struct text_nearest nearest = {.word = name};
    for (enum metric_group group = 0; group < GROUP_DRIVER; group++) {
        if (strcasecmp(name, metric_group_names[group]) == 0) {
            columns_add_group(columns, group);
            return true;
        }
        text_nearest_offer(&nearest, metric_group_names[group]);
    }
    return error_usage(error, "--show: no group is called '%s'; did you mean '%s'?", name,
                       nearest.best);
}

static bool add_column(struct columns *columns, const char *name, struct error *error)
{
    enum metric_id id = 0;
    if (!strcasecmp(name, "time") || !strcasecmp(name, "iface"))
        return true; /* always there */
    if (!metric_find(name, &id, error))
        return error_prefix(error, "--columns");
    columns_add(columns, id);
    return true;
}

static bool add_each(const struct strings *lists,
                     bool (*add)(struct columns *, const char *, struct error *),
                     struct columns *columns, struct error *error)
{
    VECTOR_EACH (list, lists) {
        char *rest = NULL;
        for (const char *name = strtok_r(*list, ", ", &rest); name;
             name = strtok_r(NULL, ", ", &rest))
            if (!add(columns, name, error))
                return false;
    }
    return true;
}

static bool choose_columns(struct setup *setup, const struct stream_settings *settings,
                           struct error *error)
{
    struct columns *columns = &setup->style.columns;
    if (!add_each(&settings->groups, add_group, columns, error) ||
        !add_each(&settings->columns, add_column, columns, error))
        return false;
    setup->columns_given = columns->count > 0;
    if (!columns->count)
        columns_add_group(columns, GROUP_TRAFFIC);
    if (setup->session.schedule.burst_ns && !settings->columns.count)
        columns_add_group(columns, GROUP_BURST);
    setup->style.sorted = settings->sort || settings->top;
    setup->style.sort = METRIC_IFUTIL;
    return !settings->sort || metric_find(settings->sort, &setup->style.sort, error) ||
           error_prefix(error, "--sort");
}

/* A job in the background would be stopped as it took the screen, and record nothing. */
static bool has_usable_terminal(void)
{
    const char *name = getenv("TERM");
    const pid_t foreground = tcgetpgrp(STDOUT_FILENO);
    return isatty(STDOUT_FILENO) && (foreground <= 0 || foreground == getpgrp()) && name && *name &&
           strcmp(name, "dumb") != 0;
}

bool setup_style(struct setup *setup, struct error *error)
{
    const struct stream_settings *settings =
        invocation_settings(setup->invocation, &stream_options);
    struct schedule *schedule = &setup->session.schedule;
    if (settings->columns.count && strcasecmp(settings->columns.items[0], "help") == 0) {
        list_columns(settings->units);
        setup->is_done = true;
        return true;
    }
    setup->style = (struct style){.units = settings->units,
                                  .time_format = (enum time_format)settings->time_format.index,
                                  .time_format_given = settings->time_format.given,
                                  .no_header = settings->no_header,
                                  .all = setup->selection.all,
                                  .top = settings->top};
    setup->format = (enum format_choice)settings->format.index;
    setup->format_given = settings->format.given;
    setup->stream_asked = settings->quiet || settings->format.given;
    setup->wants_summary = settings->summary;
    setup->wants_screen = !settings->quiet && !schedule->count && !settings->format.given &&
                          !setup->invocation->operands.command && has_usable_terminal();
    if (!schedule->interval_given)
        schedule->interval_ns =
            (setup->wants_screen || setup->invocation->operands.command ? 1 : 5) * NS_PER_S;
    if (schedule->burst_ns >= schedule->interval_ns)
        return error_usage(error, "--burst must be shorter than the interval; it takes "
                                  "milliseconds, and -i takes seconds");
    return choose_columns(setup, settings, error);
}

bool setup_stream(struct setup *setup, struct error *error)
{
    const struct format *format = NULL;
    if (setup->format != FORMAT_NONE && !(format = format_by_choice(setup->format, error)))
        return false;
    if ((columns_groups(&setup->style.columns) & GROUP_BIT(GROUP_BURST)) &&
        !setup->session.schedule.burst_ns && !setup->session.feed->is_replay)
        return error_usage(error, "%%peak and %%busy need --burst MS");
    session_add_output(&setup->session, notices_new(&setup->style));
    if (format) {
        setup->stream = stream_new(format, &setup->style, setup->wants_summary);
        session_add_output(&setup->session, setup->stream);
    }
    return true;
}
