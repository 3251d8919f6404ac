// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/history.h"

#include "base/buffer.h"
#include "base/message.h"
#include "base/number.h"
#include "base/text.h"
#include "record/file_kind.h"
#include "record/log.h"
#include "record/recording.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

/* What a pattern finds besides the recordings themselves. */
static bool is_companion(const char *path)
{
    const char *dash = strrchr(path, '-'), *dot = strrchr(path, '.');
    return (dash && strcmp(dash, "-journal") == 0) || (dot && text_starts_with(dot, SPILL_SUFFIX));
}

bool history_find_files(const char *pattern, struct strings *paths, struct error *error)
{
    if (strcmp(pattern, "-") == 0 || access(pattern, F_OK) == 0) {
        strings_add(paths, pattern);
        return true;
    }
    const int cause = errno;
    const size_t before = paths->count;
    struct buffer wild = {0};
    glob_t found;
    for (const char *at = pattern; *at; at++)
        if (*at == '%' && at[1] && *++at != '%')
            buffer_add_char(&wild, '*');
        else
            buffer_add_char(&wild, *at);
    if (glob(buffer_text(&wild), 0, NULL, &found) == 0)
        for (size_t i = 0; i < found.gl_pathc; i++)
            if (!is_companion(found.gl_pathv[i]))
                strings_add(paths, found.gl_pathv[i]);
    globfree(&found);
    buffer_free(&wild);
    return paths->count > before ||
           error_set(error, "can't read %s: %s; -f takes what 'ibtop -o FILE' wrote, or a log",
                     pattern, strerror(cause));
}

struct history *history_open(const struct history_request *request, struct error *error)
{
    const char *path = request->paths.items[0];
    enum file_kind kind = FILE_OTHER;
    if (request->paths.count > 1)
        return recording_open(request, error);
    if (strcmp(path, "-") != 0 && !file_kind_find(path, &kind, error))
        return NULL;
    return kind == FILE_OTHER || kind == FILE_SPECIAL ? log_open(path, request, error)
                                                      : recording_open(request, error);
}

void history_close(struct history *history)
{
    strings_free(&history->passed_over);
    history->ops->close(history);
}

void history_note_failure(struct history *history, const struct error *error)
{
    if (history->failed && strcmp(history->error.text, error->text) != 0)
        message(MESSAGE_WARNING, "%s", history->error.text);
    history->failed = true;
    history->error = *error;
}

static bool matches_end(const struct spec_term *term, const char *name, const char *port)
{
    uint64_t number = 1;
    if (!spec_term_matches_name(term, name))
        return false;
    if (*port && (!number_parse_u64(port, &number) || number > SPEC_PORT_MAX))
        return false;
    return spec_term_matches_port(term, (uint32_t)number, number <= 1);
}

/* By the name before its colon, with or without "HOST/"; by host or netdev; by a link's far end. */
static bool matches(const struct spec_term *term, const struct subject *subject)
{
    char stem[256];
    char *colon = strrchr(text_copy(stem, sizeof(stem), subject->name), ':');
    const char *port = colon ? colon + 1 : "";
    if (colon)
        *colon = '\0';
    const char *slash = strchr(stem, '/');
    return matches_end(term, stem, port) || (slash && matches_end(term, slash + 1, port)) ||
           matches_end(term, subject_fact(subject, FACT_HOST), port) ||
           matches_end(term, subject_fact(subject, FACT_NODE), port) ||
           matches_end(term, subject_fact(subject, FACT_NETDEV), term->ports.count ? port : "") ||
           matches_end(term, subject_fact(subject, FACT_PEER_NODE),
                       subject_fact(subject, FACT_PEER_PORT));
}

bool history_selects(struct history *history, struct subject *subject)
{
    bool picked = !history->spec->count;
    VECTOR_EACH (term, history->spec)
        if (matches(term, subject)) {
            picked = true;
            subject->named |= !spec_term_is_glob(term) && subject->kind == SUBJECT_PORT;
        }
    history->has_match |= picked;
    /* A spec picks ports, as in a live run. */
    if (picked || subject->kind == SUBJECT_GPU)
        return true;
    VECTOR_EACH (name, &history->passed_over)
        if (strcmp(*name, subject->name) == 0)
            return false;
    if (history->passed_over.count < HISTORY_NAMES_MAX)
        strings_add(&history->passed_over, subject->name);
    return false;
}
