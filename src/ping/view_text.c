// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/view.h"

#include "base/clock.h"
#include "base/colour.h"
#include "base/table.h"
#include "base/text.h"
#include "cluster/grouping.h"

#include <string.h>
#include <unistd.h>

enum {
    LINKS_SHOWN = 3,
    SINGLE_LINKS_SHOWN = 50
};

static void add_sender(const struct ping_tally *tally, size_t index, struct buffer *out)
{
    static const char *const headings[] = {"DEVICE",    "GUID", "STATE",  "PHYS",
                                           "INTERFACE", "LINK", "ADDRESS"};
    const struct sender *sender = &tally->senders.items[index];
    struct table table = {.alignment = "llllllll"};
    if (tally->senders.count > 1)
        return;
    table_add(&table, "RAIL");
    for (size_t fact = 0; fact < LENGTH(headings); fact++)
        table_add(&table, "%s", headings[fact]);
    for (size_t rail = 0; rail < tally->file->rail_count; rail++) {
        if (!sender->rails[rail].is_used)
            continue;
        table_add(&table, "%zu", rail);
        for (size_t fact = 0; fact < LENGTH(headings); fact++)
            table_add(&table, "%s", sender->rails[rail].facts[fact]);
    }
    table_render(&table, out);
    buffer_add_char(out, '\n');
}

/* Among many senders one bad port would mark every host: its links count against it alone. */
static struct link_counts *count_cells(const struct ping_outcome *outcome)
{
    const struct ping_tally *tally = outcome->tally;
    const size_t rails = outcome->file.rail_count, count = outcome->file.addresses.count;
    struct link_counts *cells = memory_new(count, sizeof(*cells));
    memcpy(cells, tally->by_target, count * sizeof(*cells));
    VECTOR_EACH (cause, &outcome->causes) {
        for (size_t i = 0; tally->senders.count > 1 && cause->host && i < cause->fault_count; i++) {
            const struct fault *fault = &cause->faults[i];
            const int32_t row = tally->senders.items[fault->sender].own_row;
            if (row == NO_ROW ||
                (cause->kind != CAUSE_LOCAL_PORT && cause->host != outcome->file.names.items[row]))
                continue;
            cells[fault->host * rails + fault->to].of[PING_FAILED]--;
            cells[(size_t)row * rails + fault->from].of[PING_FAILED]++;
        }
    }
    return cells;
}

static const char *cell_text(char out[24], const struct link_counts *cell, bool is_own)
{
    if (cell->of[PING_FAILED])
        return cell->of[PING_OK]
                   ? text_format(out, 24, "%u/%u", cell->of[PING_FAILED], link_counts_tested(cell))
                   : "FAIL";
    return cell->of[PING_UNTESTED] ? "?" : cell->of[PING_OK] ? "ok" : is_own ? "self" : "-";
}

static void add_matrix(const struct ping_outcome *outcome, bool colour, struct buffer *out)
{
    const struct hostfile *file = &outcome->file;
    const struct ping_tally *tally = outcome->tally;
    struct link_counts *cells = count_cells(outcome);
    size_t name_width = strlen("HOST"), width = strlen(file->rail_count > 10 ? "rail10" : "rail0");
    char text[24];
    VECTOR_EACH (name, &file->names)
        name_width = strlen(*name) > name_width ? strlen(*name) : name_width;
    for (size_t i = 0; i < file->addresses.count; i++)
        if (strlen(cell_text(text, &cells[i], false)) > width)
            width = strlen(text);
    buffer_format(out, "%-*s", (int)name_width, "HOST");
    for (size_t rail = 0; rail < file->rail_count; rail++)
        buffer_format(out, "  %*s", (int)width, text_format(text, sizeof(text), "rail%zu", rail));
    for (size_t host = 0; host < file->names.count; host++) {
        const bool is_own =
            tally->senders.count == 1 && tally->senders.items->own_row == (int32_t)host;
        buffer_format(out, "\n%-*s", (int)name_width, file->names.items[host]);
        for (size_t rail = 0; rail < file->rail_count; rail++) {
            const struct link_counts *cell = &cells[host * file->rail_count + rail];
            const char *word = cell_text(text, cell, is_own);
            const enum colour shade = cell->of[PING_FAILED] ? COLOUR_FAULT
                                      : *word == 'o'        ? COLOUR_GOOD
                                                            : COLOUR_NONE;
            buffer_add_spaces(out, width + 2 - strlen(word));
            colour_add(out, colour, shade, word);
        }
    }
    buffer_add(out, "\n\n");
    free(cells);
}

static void add_cause(const struct ping_tally *tally, const struct cause *cause, bool colour,
                      struct buffer *out)
{
    const size_t limit = cause->kind == CAUSE_LINKS ? SINGLE_LINKS_SHOWN : LINKS_SHOWN;
    colour_add(out, colour, COLOUR_FAULT, "FAIL");
    buffer_format(out, " %s: %s; %s\n", cause->subject, cause->found, cause->advice);
    for (size_t i = 0; i < cause->fault_count && i < limit; i++) {
        const struct fault *fault = &cause->faults[i];
        const struct sender *sender = &tally->senders.items[fault->sender];
        char address[ADDRESS_TEXT_SIZE];
        buffer_format(
            out, "     %s rail %u -> %s rail %u (%s): %.4g%% loss\n", sender->name, fault->from,
            tally->file->names.items[fault->host], fault->to,
            address_format(address, hostfile_address(tally->file, fault->host, fault->to)),
            fault->loss_percent);
    }
    if (cause->fault_count > limit)
        buffer_format(out, "     and %zu more, in the log\n", cause->fault_count - limit);
}

/* Returns how many hosts gave no result. */
static size_t add_missing(const struct ping_tally *tally, bool colour, struct buffer *out)
{
    struct grouping grouping = {0};
    struct strings lines = {0};
    size_t missing = 0;
    VECTOR_EACH (sender, &tally->senders) {
        if (sender->problem)
            grouping_add(&grouping, sender->name, sender->problem);
        missing += sender->problem != NULL;
    }
    grouping_take(&grouping, &lines);
    VECTOR_EACH (line, &lines) {
        colour_add(out, colour, COLOUR_FAULT, "FAIL");
        buffer_format(out, " no result from %s\n", *line);
    }
    strings_free(&lines);
    return missing;
}

static void add_end(const struct ping_outcome *outcome, struct buffer *out)
{
    const struct ping_tally *tally = outcome->tally;
    const uint32_t *total = tally->total.of;
    const bool colour = colour_is_wanted(STDOUT_FILENO);
    if (ping_tally_has_peer(tally))
        add_matrix(outcome, colour, out);
    VECTOR_EACH (cause, &outcome->causes)
        add_cause(tally, cause, colour, out);
    const size_t missing = add_missing(tally, colour, out);
    if (!ping_tally_has_peer(tally) && !missing)
        buffer_add(out, "No other host was probed; add their rows to the host file\n");
    buffer_format(out, "%s%u links: %u ok, %u failed", outcome->causes.count || missing ? "\n" : "",
                  link_counts_tested(&tally->total) + total[PING_UNTESTED], total[PING_OK],
                  total[PING_FAILED]);
    if (total[PING_UNTESTED])
        buffer_format(out, ", %u untested (%s)", total[PING_UNTESTED],
                      outcome->interrupted ? "interrupted"
                                           : ping_cause_text(tally->untested_cause));
    if (tally->senders.count > 1)
        buffer_format(out, ", from %zu of %zu hosts", tally->senders.count - missing,
                      tally->senders.count);
    buffer_format(out, ", in %.2f s\n", clock_seconds(outcome->duration_ns));
    if (outcome->log_path)
        buffer_format(out, "Log: %s\n", outcome->log_path);
}

const struct ping_view ping_text_view = {.sender = add_sender, .end = add_end};
