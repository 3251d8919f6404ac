// SPDX-License-Identifier: GPL-2.0-or-later
/* Host files as people keep them: for MPI, for ping, or out of a spreadsheet. */
#include "cluster/hostlist.h"

#include "base/lines.h"
#include "base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

enum {
    FILE_LINES_MAX = 1 << 20,
    TITLE_LINES_MAX = 4
};

static const char gaps[] = " \t,;|:\"'";
static const char digits[] = "0123456789";

struct entry {
    size_t line;
    char *first, *second;
    bool has_later_heading; /* as in "ip,host" */
    bool has_comma;
};

struct entries {
    VECTOR_OF(struct entry);
};

static bool is_heading(const char *word)
{
    static const char *const headings[] = {
        "host",     "hosts",     "hostname", "host_name", "name",      "node",      "nodes",
        "nodename", "node_name", "nodelist", "machine",   "hostnames", "host-name", "node-name"};
    for (size_t i = 0; i < LENGTH(headings); i++)
        if (strcasecmp(word, headings[i]) == 0)
            return true;
    return false;
}

static char *take_field(char **cursor)
{
    char *field = *cursor + strspn(*cursor, gaps), *end = field;
    for (bool inside = false; *end && (inside || !strchr(gaps, *end)); end++)
        inside = *end == '[' || (inside && *end != ']');
    *cursor = end + (*end != '\0');
    *end = '\0';
    return field;
}

static void add_entry(struct entries *entries, size_t number, char *line)
{
    line[strcspn(line, "#")] = '\0';
    const bool has_comma = strchr(line, ',');
    const char *first = take_field(&line), *second = take_field(&line);
    bool has_later_heading = is_heading(second);
    while (*line && entries->count <= TITLE_LINES_MAX)
        has_later_heading |= is_heading(take_field(&line));
    if (*first && strncasecmp(first, "sep=", 4) != 0 && strcasecmp(first, "total") != 0)
        VECTOR_PUSH(entries,
                    (struct entry){number, memory_copy_text(first), memory_copy_text(second),
                                   has_later_heading, has_comma});
}

static bool read_entries(int fd, struct entries *entries, struct error *error)
{
    struct lines lines = {.fd = fd, .is_typed = true};
    size_t number = 0;
    char *line = NULL;
    while (!line && (line = lines_next(&lines)) && !lines.binary && !lines.overlong &&
           number < FILE_LINES_MAX)
        while (line && number < FILE_LINES_MAX)
            add_entry(entries, ++number, strsep(&line, "\r"));
    if (lines.failure)
        error_set(error, "%s; name a file with a host on each line", lines_explain(&lines));
    else if (lines.binary)
        error_set(error, "it is UTF-16, or not text; save it as UTF-8");
    else if (lines.overlong)
        error_set(error, "line %zu is over %d bytes; write one name a line", number + 1,
                  LINE_LENGTH_MAX);
    else if (line)
        error_set(error, "it has more than %d lines; is it the right file?", FILE_LINES_MAX);
    lines_free(&lines);
    return !line && !lines.failure;
}

static bool is_address(const char *word)
{
    return isdigit((unsigned char)*word) && strchr(word, '.');
}

/* As in "Server IP1 IP2", whatever the first column is called. */
static bool heads_addresses(const struct entries *entries, size_t i)
{
    const struct entry *entry = &entries->items[i];
    return i + 1 < entries->count && is_address(entry[1].second) && *entry->second &&
           !is_address(entry->second) && !entry->has_later_heading;
}

/* Skips a heading row, and the title above it. */
static size_t first_host_entry(const struct entries *entries)
{
    size_t first = 0;
    for (size_t i = 0; i < entries->count && i <= TITLE_LINES_MAX; i++) {
        if (strpbrk(entries->items[i].first, digits))
            break;
        if (is_heading(entries->items[i].first) || heads_addresses(entries, i))
            first = i + 1;
    }
    return first;
}

static bool differ_only_in_numbers(const char *left, const char *right)
{
    if (!isalpha((unsigned char)*left) || strcmp(left, right) == 0)
        return false;
    for (;; left++, right++) {
        left += strspn(left, digits);
        right += strspn(right, digits);
        if (*left != *right || !*left)
            return *left == *right;
    }
}

/* Taking only the first of a list, such as sinfo prints, would leave hosts out without a word. */
static bool has_two_hosts(const struct entry *entry, bool is_only_line)
{
    if (!isalpha((unsigned char)*entry->second) || strchr(entry->second, '='))
        return false;
    return differ_only_in_numbers(entry->first, entry->second) || strchr(entry->second, '[') ||
           (entry->has_comma && is_only_line && isalpha((unsigned char)*entry->first));
}

static bool looks_like_title(const struct entries *entries, size_t i)
{
    const struct entry *entry = &entries->items[i];
    return i + 1 < entries->count && strpbrk(entry[1].first, digits) && !*entry[1].second &&
           !strpbrk(entry->first, digits) && *entry->second && !strchr(entry->second, '=');
}

static bool add_hosts(struct hostlist *list, const struct entries *entries, struct error *error)
{
    const size_t first = first_host_entry(entries);
    if (first == entries->count)
        return error_set(error, "it names no host; write one name a line");
    for (size_t i = first; i < entries->count; i++) {
        const struct entry *entry = &entries->items[i];
        if (i == 0 && looks_like_title(entries, i))
            error_set(error,
                      "is '%.60s' a host, or a title? Leave the name alone on its line, or "
                      "put '#' before the title",
                      entry->first);
        else if (i == first && entry->has_later_heading && !strpbrk(entry->first, digits))
            error_set(error, "it looks like a heading or a title; put the hosts' names in the "
                             "first column, and '#' before a title");
        else if (has_two_hosts(entry, entries->count == 1))
            error_set(error, "'%.60s' and '%.60s' both look like hosts; write one a line",
                      entry->first, entry->second);
        else if (!entry->first[strspn(entry->first, digits)])
            error_set(error, "'%.60s' is a number; put the host's name first", entry->first);
        else if (hostlist_parse(list, entry->first, error))
            continue;
        return error_prefix(error, "line %zu", entry->line);
    }
    return true;
}

bool hostlist_read(struct hostlist *list, int fd, struct error *error)
{
    struct entries entries = {0};
    const bool read = read_entries(fd, &entries, error) && add_hosts(list, &entries, error);
    VECTOR_EACH (entry, &entries) {
        free(entry->first);
        free(entry->second);
    }
    VECTOR_FREE(&entries);
    return read;
}

bool hostlist_add(struct hostlist *list, const char *text, struct error *error)
{
    if (*text != '@')
        return hostlist_parse(list, text, error);
    const int fd = open(text + 1, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return error_set(error, "can't read '%s': %s; after '@' comes a file of host names",
                         text + 1, strerror(errno));
    const bool read = hostlist_read(list, fd, error);
    close(fd);
    return read || error_prefix(error, "%s", text + 1);
}
