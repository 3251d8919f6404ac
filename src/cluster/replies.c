// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/replies.h"

#include "base/number.h"
#include "base/text.h"
#include "cluster/protocol.h"

#include <string.h>

enum stage {
    STAGE_CONNECTING,
    STAGE_IN_SHELL,
    STAGE_RUNNING,
    STAGE_ENDED
};

struct replying_host {
    enum stage stage;
    struct buffer line; /* of stdout, so far */
    struct buffer said; /* its last complaint */
};

void replies_init(struct replies *replies, enum launcher launcher, const struct hostlist *list,
                  const struct launch_listener *listener)
{
    *replies = (struct replies){.launcher = launcher,
                                .list = list,
                                .listener = *listener,
                                .hosts = memory_new(list->names.count + 1, sizeof(*replies->hosts)),
                                .left = list->names.count};
}

static void replace(struct buffer *buffer, const char *text)
{
    buffer_truncate(buffer, 0);
    buffer_add(buffer, text);
}

static void end_host(struct replies *replies, size_t index, const struct outcome *outcome)
{
    if (replies->hosts[index].stage == STAGE_ENDED)
        return;
    replies->hosts[index].stage = STAGE_ENDED;
    replies->left--;
    if (replies->listener.ended)
        replies->listener.ended(replies->listener.context, index, outcome);
}

static void end_as(struct replies *replies, size_t index, enum outcome_kind kind)
{
    const struct replying_host *host = &replies->hosts[index];
    const char *own = buffer_text(&host->said), *general = buffer_text(&replies->said);
    struct outcome outcome;
    if (kind == OUTCOME_LOST && host->stage < STAGE_RUNNING)
        outcome_set_unanswered(&outcome, *own ? own : general);
    else
        outcome_set(&outcome, kind, 0, kind == OUTCOME_LOST ? general : "");
    end_host(replies, index, &outcome);
}

static void take_status(struct replies *replies, size_t index, const char *text)
{
    const struct replying_host *host = &replies->hosts[index];
    const char *said = buffer_text(&host->said);
    struct outcome outcome;
    uint64_t status = 0;
    if (!number_parse_u64(text, &status) || status > 255)
        return;
    if (host->stage == STAGE_RUNNING)
        outcome_set(&outcome, OUTCOME_EXITED, (int)status, said);
    else if (status == 127 && !strstr(said, "shared libraries"))
        outcome_set(&outcome, OUTCOME_NO_IBTOP, 0, "");
    else
        outcome_set(&outcome, OUTCOME_NOT_STARTED, 0, said);
    end_host(replies, index, &outcome);
}

static void take_output(struct replies *replies, size_t index, const char *text, bool ends_line)
{
    struct buffer *line = &replies->hosts[index].line;
    buffer_add_bytes(line, text, strlen(text) - (*text != '\0'));
    if (line->length > LAUNCH_LINE_MAX) {
        struct outcome outcome;
        outcome_set(&outcome, OUTCOME_LOST, 0, "it sent a line without end");
        end_host(replies, index, &outcome);
    } else if (ends_line) {
        if (replies->listener.line)
            replies->listener.line(replies->listener.context, index, line->data);
        buffer_truncate(line, 0);
    }
}

static const char *without_own_label(const char *text)
{
    static const char label[] = "ibtop: ";
    return text_starts_with(text, label) ? text + strlen(label) : text;
}

static void take_message(struct replies *replies, size_t index, char *text)
{
    const char *message = without_own_label(text_make_safe(text));
    if (*message != ' ') /* an error's further lines are indented */
        replace(&replies->hosts[index].said, message);
    if (replies->listener.message)
        replies->listener.message(replies->listener.context, index, message);
}

static void take_frame(struct replies *replies, size_t index, char kind, char *text)
{
    struct replying_host *host = &replies->hosts[index];
    if (kind == FRAME_NODE && host->stage == STAGE_CONNECTING) {
        host->stage = STAGE_IN_SHELL;
        buffer_truncate(&host->said, 0);
    } else if (kind == FRAME_WHO && host->stage == STAGE_IN_SHELL) {
        buffer_format(&replies->input, "%.40s %s\n", text_make_word(text),
                      replies->list->names.items[index]);
    } else if (kind == FRAME_STARTED && host->stage == STAGE_IN_SHELL) {
        host->stage = STAGE_RUNNING;
        if (replies->listener.started)
            replies->listener.started(replies->listener.context, index);
    } else if (kind == FRAME_STATUS && host->stage != STAGE_CONNECTING) {
        take_status(replies, index, text);
    } else if ((kind == FRAME_LINE || kind == FRAME_PART) && host->stage == STAGE_RUNNING) {
        take_output(replies, index, text, kind == FRAME_LINE);
    } else if (kind == FRAME_MESSAGE && host->stage == STAGE_RUNNING) {
        take_message(replies, index, text);
    }
}

static void take_from_host(struct replies *replies, size_t index, char *text)
{
    struct replying_host *host = &replies->hosts[index];
    if (text[0] == FRAME_MARK && text[1])
        take_frame(replies, index, text[1], text + 2);
    else if (*text && host->stage < STAGE_RUNNING &&
             (outcome_is_telling(text) || !outcome_is_telling(buffer_text(&host->said))))
        replace(&host->said, without_own_label(text));
}

/* Cuts "LABEL: " off the front. */
static char *take_label(char **text)
{
    char *label = *text + strspn(*text, " "), *end = label + strcspn(label, ": ");
    if (end[0] != ':' || (end[1] && end[1] != ' '))
        return NULL;
    *text = end + (end[1] ? 2 : 1);
    *end = '\0';
    return label;
}

/* srun labels lines with a task's number; each task's first frame says which node that is. */
static bool find_host(struct replies *replies, const char *label, const char *text, size_t *index)
{
    if (replies->launcher != LAUNCHER_SRUN)
        return hostlist_find(replies->list, label, index);
    const struct replying_host *host = map_get(&replies->tasks, label);
    if (host) {
        *index = (size_t)(host - replies->hosts);
        return true;
    }
    if (text[0] != FRAME_MARK || text[1] != FRAME_NODE ||
        !hostlist_find(replies->list, text + 2, index))
        return false;
    map_put(&replies->tasks, label, &replies->hosts[*index]);
    return true;
}

/* "pdsh@login: gpu07: ssh exited with exit code 255", "clush: gpu07: exited with exit code 255". */
static void take_from_launcher(struct replies *replies, char *text)
{
    char *whole = memory_copy_text(text);
    const char *label = take_label(&text);
    size_t index = 0;
    if (!label || !hostlist_find(replies->list, label, &index))
        replace(&replies->said, whole);
    else if (strstr(text, "exited with") || strstr(text, "killed by"))
        end_as(replies, index, OUTCOME_LOST);
    else
        take_from_host(replies, index, text);
    free(whole);
}

void replies_take(struct replies *replies, char *line)
{
    const char *label = take_label(&line);
    size_t index = 0;
    if (label && find_host(replies, label, line, &index))
        take_from_host(replies, index, line);
    else if (*line && (!label || text_starts_with(label, launcher_names[replies->launcher]) ||
                       *line != FRAME_MARK))
        take_from_launcher(replies, line);
}

void replies_end_unstarted(struct replies *replies)
{
    for (size_t i = 0; i < replies->list->names.count; i++)
        if (replies->hosts[i].stage < STAGE_RUNNING)
            end_as(replies, i, OUTCOME_TIMED_OUT);
}

void replies_end_all(struct replies *replies, enum outcome_kind kind)
{
    for (size_t i = 0; i < replies->list->names.count; i++)
        end_as(replies, i, kind);
}

void replies_free(struct replies *replies)
{
    for (size_t i = 0; i < replies->list->names.count; i++) {
        buffer_free(&replies->hosts[i].line);
        buffer_free(&replies->hosts[i].said);
    }
    free(replies->hosts);
    map_free(&replies->tasks, NULL);
    buffer_free(&replies->said);
    buffer_free(&replies->input);
}
