// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/report_text.h"

#include "base/colour.h"
#include "cluster/hostlist.h"

#include <string.h>

static const struct {
    const char *label;
    enum colour colour;
    const char *noun, *plural;
} statuses[RESULT_STATUS_COUNT] = {
    [RESULT_PASS] = {"PASS", COLOUR_GOOD, "passed", "passed"},
    [RESULT_SKIP] = {"SKIP", COLOUR_FAINT, "skipped", "skipped"},
    [RESULT_ADVICE] = {"NOTE", COLOUR_NOTE, "piece of advice", "pieces of advice"},
    [RESULT_WARN] = {"WARN", COLOUR_WARNING, "warning", "warnings"},
    [RESULT_FAIL] = {"FAIL", COLOUR_FAULT, "failure", "failures"},
};

static void add_label(enum result_status status, struct report_style style, struct buffer *out)
{
    colour_add(out, style.has_colour, statuses[status].colour, statuses[status].label);
}

static size_t count_hosts(const struct report *report)
{
    return report->hosts.count - (map_get(&report->hosts, "") != NULL);
}

static enum result_status find_worst(const struct report *report)
{
    const size_t *totals = report->totals;
    return totals[RESULT_FAIL]                           ? RESULT_FAIL
           : totals[RESULT_WARN]                         ? RESULT_WARN
           : totals[RESULT_PASS] + totals[RESULT_ADVICE] ? RESULT_PASS
                                                         : RESULT_SKIP;
}

static const char *find_a_host(const struct report *report)
{
    VECTOR_EACH (entry, report)
        if (**(*entry)->hosts.items)
            return *(*entry)->hosts.items;
    return NULL;
}

static void add_verdict(const struct report *report, struct report_style style, struct buffer *out)
{
    const char *separator = ": ", *host = find_a_host(report);
    if (report->is_incomplete && !report->totals[RESULT_FAIL])
        buffer_add(out, "UNKNOWN");
    else
        add_label(find_worst(report), style, out);
    if (count_hosts(report) > 1)
        buffer_format(out, " %zu hosts", count_hosts(report));
    else if (host)
        buffer_format(out, " %s", host);
    for (int status = RESULT_FAIL; status >= RESULT_PASS; status--) {
        const size_t count = report->totals[status];
        if (!count)
            continue;
        buffer_format(out, "%s%zu %s", separator, count,
                      count == 1 ? statuses[status].noun : statuses[status].plural);
        separator = ", ";
    }
    buffer_add(out, report->count ? "\n" : ": no chosen check applies here\n");
}

static bool differ_only_in_subject(const struct report_entry *a, const struct report_entry *b)
{
    return a->result.status == b->result.status && !strcmp(a->result.check, b->result.check) &&
           !strcmp(a->result.found, b->result.found) && !strcmp(a->result.fix, b->result.fix) &&
           !strcmp(a->result.expected, b->result.expected) && a->hosts.count == b->hosts.count &&
           !memcmp(a->hosts.items, b->hosts.items, a->hosts.count * sizeof(*a->hosts.items));
}

/* Adds the entry at `first` with those after it that say the same, and returns the next. */
static size_t add_entry(const struct report *report, size_t first, struct report_style style,
                        struct buffer *out)
{
    enum {
        SKIPS_NAMED = 2
    };
    const struct report_entry *entry = report->items[first];
    const struct result *result = &entry->result;
    size_t end = first + 1;
    while (!style.is_verbose && end < report->count &&
           differ_only_in_subject(entry, report->items[end]))
        end++;
    const size_t named =
        result->status < RESULT_WARN && end - first > SKIPS_NAMED ? 1 : end - first;
    add_label(result->status, style, out);
    buffer_format(out, " %s ", result->check);
    if (count_hosts(report) > 1 && **entry->hosts.items) {
        hostlist_fold((char *const *)entry->hosts.items, entry->hosts.count, out);
        buffer_add_char(out, ' ');
    }
    for (size_t i = 0; i < named; i++)
        buffer_format(out, "%s%s", i ? ", " : "", report->items[first + i]->result.subject);
    if (named < end - first)
        buffer_format(out, " and %zu more", end - first - named);
    buffer_format(out, ": %s\n", result->found);
    if (*result->expected && result->status > RESULT_SKIP)
        buffer_format(out, "     expected: %s\n", result->expected);
    if (*result->fix)
        buffer_format(out, "     %s%s\n",
                      result->status == RESULT_SKIP ? "" : "fix: ", result->fix);
    return end;
}

static void add_folded_passes(const struct report *report, size_t first, struct report_style style,
                              struct buffer *out)
{
    size_t count = 0;
    add_label(RESULT_PASS, style, out);
    for (size_t i = first; i < report->count; i++) {
        const char *check = report->items[i]->result.check;
        const size_t length = strcspn(check, ".");
        count += report->items[i]->hosts.count;
        if (i + 1 < report->count &&
            !strncmp(check, report->items[i + 1]->result.check, length + 1))
            continue;
        buffer_format(out, " %.*s %zu%s", (int)length, check, count,
                      i + 1 < report->count ? "," : "");
        count = 0;
    }
    buffer_add(out, " (--verbose shows them)\n");
}

void report_add_text(const struct report *report, struct report_style style, struct buffer *out)
{
    add_verdict(report, style, out);
    for (size_t i = 0; i < report->count;) {
        const enum result_status status = report->items[i]->result.status;
        if (!i || status != report->items[i - 1]->result.status)
            buffer_add_char(out, '\n');
        if (status == RESULT_PASS && !style.is_verbose) {
            add_folded_passes(report, i, style, out);
            return;
        }
        i = add_entry(report, i, style, out);
    }
}
