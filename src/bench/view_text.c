// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/bench.h"

#include "base/colour.h"
#include "base/table.h"
#include "base/text.h"
#include "cluster/grouping.h"

#include <math.h>
#include <string.h>

enum {
    BAR_WIDTH = 40,
    OUTPUTS_SHOWN = 5
};

static void add_table(const struct bench_outcome *outcome, struct buffer *out)
{
    static const char *const headings[] = {"ROUND", "PATH",   "FROM", "TO",   "MEASURED",
                                           "LIMIT", "RESULT", "SENT", "RCVD", "NEW ERRORS"};
    static const char *const results[VERDICT_COUNT] = {"pass", "unjudged", "FAIL", "ERROR"};
    const bool has_counters = outcome->measurements.items->unit != FIGURE_GBYTE;
    struct table table = {.alignment = has_counters ? "rlllrrlrrl" : "rlllrrl"};
    char text[NUMBER_TEXT_SIZE];
    for (size_t i = 0; i < strlen(table.alignment); i++)
        table_add(&table, "%s", headings[i]);
    VECTOR_EACH (each, &outcome->measurements) {
        table_add(&table, "%u", each->round);
        table_add(&table, "%s", each->path);
        table_add(&table, "%s", each->from);
        table_add(&table, "%s", each->to);
        table_add(&table, "%s", figure_format(text, each->value, each->unit));
        table_add(&table, "%s", figure_format(text, each->limit, each->unit));
        table_add(&table, "%s", results[each->verdict]);
        if (!has_counters)
            continue;
        table_add(&table, "%s", figure_format(text, each->sent, FIGURE_GBIT));
        table_add(&table, "%s", figure_format(text, each->received, FIGURE_GBIT));
        table_add(&table, "%s", each->new_errors ? each->new_errors : "");
    }
    table_render(&table, out);
    buffer_add_char(out, '\n');
}

static void add_curve(const struct measurement *measurement, struct buffer *out)
{
    static const char bar[BAR_WIDTH + 1] = "########################################";
    struct table table = {.alignment = "rrl"};
    char text[NUMBER_TEXT_SIZE];
    double most = 0;
    VECTOR_EACH (point, &measurement->curve)
        most = fmax(most, point->value);
    table_add(&table, "BYTES");
    table_add(&table, "MEASURED");
    table_add(&table, "%s to %s", measurement->from, measurement->to);
    VECTOR_EACH (point, &measurement->curve) {
        table_add(&table, "%zu", (size_t)point->bytes);
        table_add(&table, "%s", figure_format(text, point->value, measurement->unit));
        table_add(&table, "|%.*s",
                  point->value > 0 ? (int)lround(BAR_WIDTH * point->value / most) : 0, bar);
    }
    table_render(&table, out);
    buffer_add_char(out, '\n');
}

static void add_output(const struct measurement *measurement, struct buffer *out)
{
    buffer_format(out, "%s to %s: %s\n", measurement->from, measurement->to, measurement->problem);
    for (const char *at = measurement->output; *at; at += *at == '\n') {
        const size_t length = strcspn(at, "\n");
        buffer_format(out, "  | %.*s\n", (int)length, at);
        at += length;
    }
    buffer_add_char(out, '\n');
}

/* What many hosts have alike is one line. */
static void add_faults(const struct bench_outcome *outcome, enum gravity_of_fault gravity,
                       bool has_colour, struct buffer *out)
{
    static const enum colour colours[] = {COLOUR_NOTE, COLOUR_WARNING, COLOUR_FAULT};
    struct grouping grouping = {0};
    struct strings lines = {0};
    struct map seen = {0};
    VECTOR_EACH (fault, &outcome->faults) {
        if (fault->gravity != gravity)
            continue;
        char *text = memory_format("%s\t%s: %s%s%s", fault->host, fault->subject, fault->found,
                                   *fault->advice ? "; " : "", fault->advice);
        if (!*fault->host)
            strings_add(&lines, text + 1);
        else if (!map_get(&seen, text))
            grouping_add(&grouping, fault->host, text + strlen(fault->host) + 1);
        map_put(&seen, text, &seen);
        free(text);
    }
    grouping_take(&grouping, &lines);
    VECTOR_EACH (line, &lines) {
        colour_add(out, has_colour, colours[gravity], fault_gravity_names[gravity]);
        buffer_format(out, " %s\n", *line);
    }
    strings_free(&lines);
    map_free(&seen, NULL);
}

void bench_view_text(const struct bench_outcome *outcome, bool has_colour, struct buffer *out)
{
    const size_t failures = bench_outcome_count_failures(outcome);
    size_t counts[VERDICT_COUNT] = {0};
    VECTOR_EACH (each, &outcome->measurements)
        if (outcome->shows_curves && each->verdict != VERDICT_ERROR)
            add_curve(each, out);
    if (outcome->measurements.count)
        add_table(outcome, out);
    VECTOR_EACH (each, &outcome->measurements)
        if (++counts[each->verdict] <= OUTPUTS_SHOWN && each->verdict == VERDICT_ERROR)
            add_output(each, out);
    for (enum gravity_of_fault gravity = FAULT_NOTE; gravity <= FAULT_FAILURE; gravity++)
        add_faults(outcome, gravity, has_colour, out);
    buffer_format(out, "%s: %zu passed, %zu failed, %zu without a result", outcome->test,
                  counts[VERDICT_PASS], counts[VERDICT_FAIL], counts[VERDICT_ERROR]);
    if (counts[VERDICT_UNJUDGED])
        buffer_format(out, ", %zu without a limit or a figure to judge", counts[VERDICT_UNJUDGED]);
    if (outcome->interrupted)
        buffer_add(out, "; interrupted\n");
    else
        buffer_format(out, "; %zu fault%s\n", failures, failures == 1 ? "" : "s");
}
