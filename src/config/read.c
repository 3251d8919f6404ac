// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * inih as distributions build it cuts lines at 200 bytes and ends a value at " ;", which would
 * change a shell command without a word. So it is shown each line only up to the value.
 */
#include "config/config.h"

#include "base/lines.h"
#include "base/map.h"
#include "base/text.h"
#include "config/sections.h"

#include <ini.h>
#include <string.h>

struct reading {
    struct config *config;
    struct lines lines;
    char *value;      /* of the current line */
    struct map given; /* "section key" of those that don't repeat */
    struct error *error;
    bool failed;
};

static bool check_line(struct reading *self, const char *line)
{
    if (self->lines.binary)
        return error_set(self->error, "this is UTF-16, or not text; save the file as UTF-8");
    if (strchr(line, '\r'))
        return error_set(self->error, "lines end in CR alone; save the file with LF or CRLF");
    if (self->lines.overlong)
        return error_set(self->error, "it is longer than %d bytes; put a long command in a script",
                         LINE_LENGTH_MAX);
    return self->lines.number <= CONFIG_LINE_COUNT_MAX ||
           error_set(self->error, "the file has more than %d lines; is it the right one?",
                     CONFIG_LINE_COUNT_MAX);
}

static bool check_heading(const char *line, struct error *error)
{
    char name[CONFIG_NAME_SIZE];
    const char *end = strchr(line, ']');
    if (!end)
        return error_set(error, "'%.60s' lacks its ']'", line);
    const char *rest = end + 1 + strspn(end + 1, " \t");
    if (*rest && !strchr(";#", *rest))
        return error_set(error, "'%.60s' follows a heading; give it a line of its own", rest);
    text_format(name, sizeof(name), "%.*s", (int)(end - line - 1), line + 1);
    return sections_find(name, error) != NULL;
}

/* Returns how much of the line inih is to see. */
static size_t split_line(struct reading *self, char *line)
{
    const size_t name_length = strcspn(line, "=:");
    if (!*line || strchr(";#", *line))
        return 0;
    if (*line == '[') {
        self->failed = !check_heading(line, self->error);
        return strcspn(line, "]") + 1;
    }
    if (!line[name_length] || name_length >= CONFIG_NAME_SIZE)
        self->failed = !error_set(
            self->error, "'%.60s' is not 'key = value' or '[section]'; start a comment with '#'",
            line);
    else
        self->value = line + name_length + 1;
    return name_length + 1;
}

static char *give_line(char *out, int size, void *context)
{
    struct reading *self = context;
    char *line = self->failed ? NULL : lines_next(&self->lines);
    if (!line || (self->failed = !check_line(self, line)))
        return NULL;
    /* Text that is pasted from a web page has no-break spaces. */
    for (char *space = line; (space = strstr(space, "\xc2\xa0"));)
        space[0] = space[1] = ' ';
    line = text_trim(line);
    const size_t shown = split_line(self, line);
    return self->failed ? NULL : text_format(out, (size_t)size, "%.*s\n", (int)shown, line);
}

static char *clean_value(char *value)
{
    for (char *at = value; *at; at++)
        if (strchr(" \t", at[0]) && at[1] && strchr(";#", at[1]))
            at[1] = '\0';
    value = text_trim(value);
    const size_t length = strlen(value);
    if (length < 2 || !strchr("\"'", *value) || strchr(value + 1, *value) != value + length - 1)
        return value;
    value[length - 1] = '\0';
    return text_trim(value + 1);
}

static bool check_first_use(struct reading *self, const struct config_section *section,
                            const char *key)
{
    char id[2 * CONFIG_NAME_SIZE];
    text_format(id, sizeof(id), "%s %s", section->name, key);
    if (map_get(&self->given, id))
        return error_set(self->error, "%s is already set on line %zu; keep one of the two", key,
                         config_find(self->config, section, key)->line);
    map_put(&self->given, id, self);
    return true;
}

static bool add_entry(struct reading *self, const char *heading, const char *typed)
{
    char name[CONFIG_NAME_SIZE];
    const struct config_section *section = *heading ? sections_find(heading, self->error) : NULL;
    const struct config_key *key = sections_find_key(section, typed, name, self->error);
    if (!section || !key)
        return false;
    const char *value =
        key->flags & CONFIG_COMMAND ? text_trim(self->value) : clean_value(self->value);
    if (!*value)
        return true;
    if (!(key->flags & CONFIG_REPEATS) && !check_first_use(self, section, name))
        return false;
    VECTOR_PUSH(self->config, (struct config_entry){section, memory_copy_text(name),
                                                    memory_copy_text(value), self->lines.number});
    return true;
}

static int take_key(void *context, const char *heading, const char *typed, const char *nothing)
{
    (void)nothing;
    struct reading *self = context;
    self->failed = !add_entry(self, heading, typed);
    return !self->failed;
}

bool config_read(struct config *config, int fd, struct error *error)
{
    struct reading self = {.config = config, .lines = {.fd = fd, .is_typed = true}, .error = error};
    const int refused_line = ini_parse_stream(give_line, &self, take_key, &self);
    if (self.failed)
        error_prefix(error, "line %zu", self.lines.number);
    else if (refused_line)
        error_set(error, "line %d: it is not 'key = value' or '[section]'", refused_line);
    else if (self.lines.failure)
        error_set(error, "%s; name an INI file", lines_explain(&self.lines));
    lines_free(&self.lines);
    map_free(&self.given, NULL);
    return !self.failed && !refused_line && !self.lines.failure;
}
