// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/hostfile.h"

#include "base/lines.h"
#include "base/map.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define BLANKS " \t\"'|"
#define SEPARATORS ",;"

enum {
    PROBLEMS_SHOWN = 8,
    FILE_LINES_MAX = 1 << 20,
    PROBLEMS_MAX = 1000
};

struct file_row {
    size_t line, width;
};

struct parser {
    struct hostfile *file;
    size_t line;
    VECTOR(struct file_row) rows;
    struct map lines_of; /* the line of each name and address so far */
    struct buffer problems;
    size_t problem_count;
};

struct fields {
    char *items[HOSTFILE_RAIL_MAX + 2];
    size_t count;
};

static PRINTF_LIKE(2) void complain(struct parser *parser, const char *format, ...)
{
    if (++parser->problem_count > PROBLEMS_SHOWN)
        return;
    va_list arguments;
    va_start(arguments, format);
    buffer_format(&parser->problems, "%sline %zu: ", parser->problems.length ? "\n" : "",
                  parser->line);
    buffer_format_list(&parser->problems, format, arguments);
    va_end(arguments);
}

/* An empty cell between two others stays as "", so that it can't shift the rails after it. */
static struct fields split(char *text)
{
    struct fields fields = {0};
    while (text && fields.count < LENGTH(fields.items)) {
        char *cell = strsep(&text, SEPARATORS), *rest = NULL;
        if (fields.count && !cell[strspn(cell, BLANKS)]) {
            if (text && text[strspn(text, BLANKS SEPARATORS)])
                *(fields.items[fields.count++] = cell) = '\0';
            continue;
        }
        for (char *word = strtok_r(cell, BLANKS, &rest);
             word && fields.count < LENGTH(fields.items); word = strtok_r(NULL, BLANKS, &rest))
            fields.items[fields.count++] = word;
    }
    return fields;
}

static bool resembles_address(const char *word)
{
    const char *mark = strpbrk(word, ".:");
    return mark && strchr(mark + 1, *mark) &&
           (*mark == ':' ? strspn(word, "0123456789abcdefABCDEF") == (size_t)(mark - word)
                         : isdigit((unsigned char)*word));
}

/* Hosts are numbered and headings are not, so a host with nothing but bad addresses is no heading.
 */
static bool is_heading(const struct fields *fields)
{
    for (size_t i = 0; i < fields->count; i++)
        if (resembles_address(fields->items[i]))
            return false;
    return !strpbrk(fields->items[0], "0123456789");
}

static void claim(struct parser *parser, const char *kind, const char *text)
{
    char key[HOSTFILE_NAME_MAX + 2];
    text_format(key, sizeof(key), "%c%s", *kind, text);
    for (char *at = key; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    const uintptr_t earlier = (uintptr_t)map_get(&parser->lines_of, key);
    if (earlier)
        complain(parser, "duplicate %s %.60s, first on line %zu; keep one", kind, text,
                 (size_t)earlier);
    else // NOLINTNEXTLINE(performance-no-int-to-ptr): the map holds a number
        map_put(&parser->lines_of, key, (void *)(uintptr_t)parser->line);
}

static void add_address(struct parser *parser, const char *word, size_t rail)
{
    struct address address = {0};
    char text[ADDRESS_TEXT_SIZE];
    if (!*word)
        complain(parser, "the cell for rail %zu is empty; give its address", rail);
    else if (!address_parse(word, &address))
        complain(parser, "'%.60s' is not an IP address; write one such as 10.1.0.7 or fd00::7",
                 word);
    else if (!address_is_unicast(&address))
        complain(parser, "%s is not the address of one host; correct it", word);
    else
        claim(parser, "address", address_format(text, &address));
    VECTOR_PUSH(&parser->file->addresses, address);
}

static void add_row(struct parser *parser, char *text)
{
    const struct fields fields = split(text);
    if (!fields.count || (!parser->rows.count && is_heading(&fields)))
        return;
    if (parser->rows.count == HOSTFILE_HOST_MAX) {
        complain(parser, "more than %d hosts; split the file", HOSTFILE_HOST_MAX);
        parser->problem_count = PROBLEMS_MAX;
    } else if (fields.count > HOSTFILE_RAIL_MAX + 1) {
        complain(parser, "more than %d rails; put each host on a line", HOSTFILE_RAIL_MAX);
    } else if (strlen(fields.items[0]) > HOSTFILE_NAME_MAX) {
        complain(parser, "the name is over %d characters; shorten it", HOSTFILE_NAME_MAX);
    } else {
        claim(parser, "host", text_make_word(fields.items[0]));
        strings_add(&parser->file->names, fields.items[0]);
        VECTOR_PUSH(&parser->rows, (struct file_row){parser->line, fields.count - 1});
        for (size_t i = 1; i < fields.count; i++)
            add_address(parser, fields.items[i], i - 1);
    }
}

/* Old Mac programs end a line with CR alone. */
static void add_line(struct parser *parser, char *text)
{
    for (; text && parser->problem_count < PROBLEMS_MAX; parser->line++) {
        char *row = strsep(&text, "\r");
        row[strcspn(row, "#")] = '\0';
        add_row(parser, row);
    }
}

/* The number of rails is what most rows have; a tie goes to the wider. */
static void check_widths(struct parser *parser)
{
    size_t rows_with[HOSTFILE_RAIL_MAX + 1] = {0}, usual = 1;
    VECTOR_EACH (row, &parser->rows)
        rows_with[row->width]++;
    for (size_t width = 1; width <= HOSTFILE_RAIL_MAX; width++)
        if (rows_with[width] && rows_with[width] >= rows_with[usual])
            usual = width;
    parser->file->rail_count = usual;
    for (size_t i = 0; i < parser->rows.count; i++) {
        const size_t width = parser->rows.items[i].width;
        const char *name = parser->file->names.items[i];
        parser->line = parser->rows.items[i].line;
        if (!width)
            complain(parser, "%.60s has no address; write 'name ip1 ip2 ...'", name);
        else if (width != usual)
            complain(parser,
                     "%.60s has %zu address%s and other rows have %zu; give one for each rail",
                     name, width, width == 1 ? "" : "es", usual);
    }
}

static bool finish(struct parser *parser, struct error *error)
{
    check_widths(parser);
    if (parser->problem_count > PROBLEMS_SHOWN)
        buffer_add(&parser->problems, "\nand more after these");
    if (parser->problem_count)
        error_set(error, "%s", buffer_text(&parser->problems));
    else if (!parser->rows.count)
        error_set(error, "it lists no host; write a line 'name ip1 ip2 ...' for each");
    const bool good = parser->rows.count && !parser->problem_count;
    VECTOR_FREE(&parser->rows);
    map_free(&parser->lines_of, NULL);
    buffer_free(&parser->problems);
    return good;
}

bool hostfile_read(struct hostfile *file, int fd, struct error *error)
{
    struct parser parser = {.file = file, .line = 1};
    struct lines lines = {.fd = fd, .is_typed = true};
    char *line = NULL;
    while (parser.problem_count < PROBLEMS_MAX && (line = lines_next(&lines)) && !lines.binary &&
           !lines.overlong && parser.line <= FILE_LINES_MAX)
        add_line(&parser, line);
    bool good = finish(&parser, error);
    if (lines.failure)
        good = error_set(error, "%s; name a text file", lines_explain(&lines));
    else if (lines.binary)
        good = error_set(error, "it is UTF-16, or not text; save it as UTF-8 text or CSV");
    else if (lines.overlong)
        good = error_set(error, "line %zu is over %d bytes; put each host on a line", lines.number,
                         LINE_LENGTH_MAX);
    else if (line && parser.line > FILE_LINES_MAX)
        good = error_set(error, "it has more than %d lines; is it the right file?", FILE_LINES_MAX);
    lines_free(&lines);
    return good;
}

bool hostfile_load(struct hostfile *file, const char *path, struct error *error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set(error,
                         "can't read %s: %s; give --hostfile a file with a line "
                         "'name ip1 ip2 ...' for each host",
                         path, strerror(errno));
    const bool good = hostfile_read(file, fd, error) || error_prefix(error, "%s", path);
    close(fd);
    return good;
}

void hostfile_write(const struct hostfile *file, struct buffer *out)
{
    char text[ADDRESS_TEXT_SIZE];
    for (size_t host = 0; host < file->names.count; host++) {
        buffer_add(out, file->names.items[host]);
        for (size_t rail = 0; rail < file->rail_count; rail++)
            buffer_join(out, ",", address_format(text, hostfile_address(file, host, rail)));
        buffer_add_char(out, '\n');
    }
}

void hostfile_free(struct hostfile *file)
{
    strings_free(&file->names);
    VECTOR_FREE(&file->addresses);
}
