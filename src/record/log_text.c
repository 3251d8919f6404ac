// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/log_line.h"

#include "base/text.h"
#include "model/display.h"

#include <string.h>

static const char blanks[] = " \t";

/* Returns how many there are, even if that is more than fit. */
static size_t split(char *line, char **words, size_t room)
{
    size_t count = 0;
    while (*line) {
        if (*line == ' ' || *line == '\t') {
            *line++ = '\0';
            continue;
        }
        if (count < room)
            words[count] = line;
        count++;
        while (*line && *line != ' ' && *line != '\t')
            line++;
    }
    return count;
}

static bool is_word(const char *text, const char *word)
{
    const size_t length = strlen(word);
    return strncasecmp(text, word, length) == 0 && text[length] && strchr(blanks, text[length]);
}

/* A rule of dashes, a comment, a message, or a summary's line, whose first word ends in a colon. */
static bool is_decoration(const char *line)
{
    const size_t length = strcspn(line, blanks);
    return !line[strspn(line, "-=_+| \t")] || *line == '#' ||
           (line[length - 1] == ':' && (*line < '0' || *line > '9'));
}

static bool find_heading(const char *word, uint8_t *metric, uint8_t *units)
{
    char heading[HEADING_SIZE];
    for (*metric = 0; *metric < METRIC_COUNT; ++*metric)
        for (*units = 0; *units < UNITS_COUNT; ++*units)
            if (strcasecmp(word, display_heading(heading, *metric, *units)) == 0)
                return true;
    return false;
}

static enum log_line parse_header(struct log_layout *layout, char *line, struct log_row *row)
{
    char *words[LOG_COLUMNS_MAX];
    struct log_layout found = {.count = split(line, words, LENGTH(words)),
                               .fallback = layout->fallback};
    if (found.count < 3 || found.count > LENGTH(words))
        return log_row_refuse(
            row, "a header of %zu fields; it has the time, the port, and 1 to %zu columns",
            found.count, LENGTH(words) - 2);
    found.count -= 2;
    for (size_t i = 0; i < found.count; i++)
        if (!find_heading(words[i + 2], &found.metrics[i], &found.units[i]))
            log_row_refuse(row, "no column is called '%.40s', so it is passed over", words[i + 2]);
    *layout = found;
    return LOG_HEADER;
}

static void assume_columns(struct log_layout *layout, size_t count)
{
    struct columns columns = {0};
    columns_add_group(&columns, GROUP_TRAFFIC);
    if (count > columns.count)
        columns_add_group(&columns, GROUP_BURST);
    if (count != columns.count && layout->fallback && count == layout->fallback->count)
        columns = *layout->fallback;
    if (count != columns.count)
        return;
    layout->count = count;
    layout->is_assumed = true;
    for (size_t i = 0; i < count; i++) {
        layout->metrics[i] = (uint8_t)columns.ids[i];
        layout->units[i] = UNITS_MB;
    }
}

static bool put_value(struct log_row *row, enum metric_id metric, enum units units,
                      const char *word)
{
    const bool known = strcmp(word, "-") != 0;
    double value = 0;
    if (metrics[metric].kind == KIND_TEXT) {
        log_row_put_text(row, metric, known ? word : NULL);
        return true;
    }
    if (known && (!number_scan_decimal(&word, &value) || (*word && strcmp(word, "%") != 0)))
        return false;
    value *= display_divisor(metric, units);
    if (!level_is_possible(value))
        return false;
    log_row_put_number(row, metric, known, value);
    return true;
}

static bool has_two_decimals(const char *word)
{
    const char *point = strchr(word, '.');
    return point && strspn(point + 1, "0123456789") >= 2;
}

static enum log_line parse_values(struct log_layout *layout, char *rest, bool maybe_torn,
                                  struct log_row *row)
{
    char *words[LOG_COLUMNS_MAX];
    const size_t count = split(rest, words, LENGTH(words));
    if (count < 2)
        return log_row_refuse(row, maybe_torn ? "it is cut short" : "it has no values");
    if (!layout->count)
        assume_columns(layout, count - 1);
    if (maybe_torn && (count <= layout->count || !layout->count ||
                       (count == layout->count + 1 && !has_two_decimals(words[count - 1]))))
        return log_row_refuse(row, "it is cut short");
    if (!layout->count)
        return log_row_refuse(row, "%zu fields and no header; name its columns with --columns",
                              count + 1);
    if (count != layout->count + 1)
        return log_row_refuse(row, "%zu fields in place of %zu", count + 1, layout->count + 2);
    if (strlen(words[0]) >= sizeof(row->name))
        return log_row_refuse(row, "the port's name is over %zu bytes", sizeof(row->name) - 1);
    text_copy(row->name, sizeof(row->name), words[0]);
    for (size_t i = 0; i < layout->count; i++)
        if (layout->metrics[i] < METRIC_COUNT &&
            !put_value(row, layout->metrics[i], layout->units[i], words[i + 1]))
            return log_row_refuse(row, "'%.40s' is not a number such as 1234.56", words[i + 1]);
    return LOG_ROW;
}

enum log_line log_text_parse(struct log_layout *layout, char *line, bool unfinished,
                             struct log_row *row)
{
    const size_t length = strlen(line);
    line += strspn(line, blanks);
    const char *rest = line;
    log_row_clear(row);
    if (is_decoration(line))
        return LOG_OTHER;
    if (is_word(line, "time") || is_word(line, "时间"))
        return parse_header(layout, line, row);
    if (!moment_scan(&rest, &row->time) || !*rest || !strchr(blanks, *rest))
        return log_row_refuse(row, unfinished ? "it is cut short"
                                              : "it doesn't start with a time and a space");
    const enum log_line result = parse_values(layout, line + (rest - line),
                                              unfinished && length != layout->last_length, row);
    if (result == LOG_ROW)
        layout->last_length = length;
    return result;
}
