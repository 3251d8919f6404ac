// SPDX-License-Identifier: GPL-2.0-or-later
#include "fabric/name_map.h"

#include "base/lines.h"
#include "base/memory.h"
#include "base/number.h"
#include "base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define SEPARATORS " \t,;"
#define LINE_FORM "write each as: 0x0002c90300001000 \"name\""

/* As infiniband-diags reads it; also as sysfs and ibstat print it, without "0x" or with colons. */
static bool parse_guid(const char *word, size_t length, uint64_t *guid)
{
    enum {
        GUID_DIGITS = 16
    };
    char digits[GUID_DIGITS + 8] = "", *end = NULL;
    size_t count = 0;
    for (size_t i = 0; i < length && count + 1 < sizeof(digits); i++)
        if (word[i] != ':' && word[i] != '"')
            digits[count++] = word[i];
    if (!count || strspn(digits, "0123456789abcdefABCDEFxX") != count)
        return false;
    errno = 0;
    *guid = strtoull(digits, &end, count == GUID_DIGITS ? 16 : 0);
    return !errno && !*end;
}

/* In a table, a name without quotes ends at the separator that it came after. */
static char *parse_name(char *text)
{
    const char ends[] = {'"', '#', text[strspn(text, " ")], '\0'};
    const bool is_cell = ends[2] && strchr(SEPARATORS, ends[2]);
    text += strspn(text, SEPARATORS);
    const size_t quotes = strspn(text, "\"");
    text += quotes;
    text[strcspn(text, quotes ? "\"" : is_cell ? ends : "\"#")] = '\0';
    return text_trim(text);
}

static const char *key_of(char out[NUMBER_TEXT_SIZE], uint64_t guid)
{
    number_format_u64(out, guid);
    return out;
}

static bool starts_with_guid(const char *line)
{
    uint64_t guid = 0;
    line += strspn(line, SEPARATORS);
    return parse_guid(line, strcspn(line, SEPARATORS "#"), &guid);
}

/* Passes over a table's title and heading, from `line` on. Without a heading, it was no title. */
static bool skip_heading(struct lines *lines, const char *line)
{
    enum {
        HEADING_LINE_MAX = 20
    };
    const size_t first = lines->number;
    for (; line && lines->number - first < HEADING_LINE_MAX && !starts_with_guid(line);
         line = lines_next(lines))
        if (strncasecmp(line + strspn(line, SEPARATORS "\""), "guid", 4) == 0)
            return true;
    lines->number = first;
    return false;
}

static bool read_line(struct name_map *map, struct lines *lines, char *line, struct error *error)
{
    char key[NUMBER_TEXT_SIZE];
    uint64_t guid = 0;
    line += strspn(line, SEPARATORS);
    if (!*line || *line == '#')
        return true;
    const size_t length = strcspn(line, SEPARATORS "#");
    if (!parse_guid(line, length, &guid)) {
        error_set(error, "'%.*s' is no GUID; " LINE_FORM, length < 40 ? (int)length : 40, line);
        return !map->names.count && skip_heading(lines, line);
    }
    const char *name = parse_name(line + length);
    if (strlen(name) > NAME_MAP_NAME_MAX)
        return error_set(error, "the name is longer than %d bytes; shorten it", NAME_MAP_NAME_MAX);
    /* The first entry for a GUID holds, and one without a name is none, as in infiniband-diags. */
    if (*name && !map_get(&map->names, key_of(key, guid)))
        map_put(&map->names, key, memory_copy_text(name));
    return true;
}

bool name_map_read(struct name_map *map, int fd, struct error *error)
{
    struct lines lines = {.fd = fd, .is_typed = true};
    bool good = true;
    for (char *line = NULL; good && (line = lines_next(&lines));) {
        if (lines.binary || strchr(line, '\r'))
            good = error_set(error, "this isn't plain text; save it as UTF-8, an entry a line");
        else if (lines.overlong)
            good = error_set(error, "it is over %d bytes; write an entry a line", LINE_LENGTH_MAX);
        else if (lines.number > NAME_MAP_LINES_MAX)
            good = error_set(error, "more than %d lines; shorten it", NAME_MAP_LINES_MAX);
        else
            good = read_line(map, &lines, line, error);
    }
    if (!good)
        error_prefix(error, "line %zu", lines.number);
    else if (lines.failure)
        good = error_set(error, "can't read it: %s", lines_explain(&lines));
    lines_free(&lines);
    return good;
}

bool name_map_load(struct name_map *map, const char *path, struct error *error)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set(error, "can't open the node name map %s: %s; check the path", path,
                         strerror(errno));
    const bool good = name_map_read(map, fd, error);
    close(fd);
    return good || error_prefix(error, "the node name map %s", path);
}

const char *name_map_find(const struct name_map *map, uint64_t guid)
{
    char key[NUMBER_TEXT_SIZE];
    return map_get(&map->names, key_of(key, guid));
}

void name_map_free(struct name_map *map)
{
    map_free(&map->names, free);
}
