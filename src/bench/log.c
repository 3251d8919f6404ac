// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/log.h"

#include "base/text.h"
#include "bench/bench.h"

#include <string.h>

static void add_task(const struct crew *crew, const struct task *task, struct buffer *text)
{
    char *copy = memory_copy_text(buffer_text(&task->output));
    buffer_format(text, "\n## %s:", crew->names.items[task->host]);
    VECTOR_EACH (word, &task->argv) {
        buffer_add_char(text, ' ');
        buffer_add_quoted(text, *word);
    }
    buffer_add_char(text, '\n');
    for (char *rest = copy; rest && *rest;)
        buffer_format(text, "%s\n", text_make_safe(strsep(&rest, "\n")));
    free(copy);
}

void bench_log_add_round(struct crew *crew, const struct tasks *tasks, const char *title)
{
    struct buffer text = {0};
    char name[48];
    if (!crew->job->log->path)
        return;
    buffer_format(&text, "# %s\n", title);
    VECTOR_EACH (task, tasks)
        add_task(crew, task, &text);
    text_format(name, sizeof(name), "%s-%zu", bench_test_names[crew->job->test],
                ++crew->rounds_logged);
    log_folder_add(crew->job->log, name, "txt", &text);
    buffer_free(&text);
}

void bench_log_add_report(struct log_folder *log, const struct bench_outcome *outcome)
{
    struct buffer text = {0};
    if (!log->path)
        return;
    bench_view_text(outcome, false, &text);
    log_folder_add(log, "report", "txt", &text);
    if (bench_view_json) {
        bench_view_json(outcome, false, &text);
        log_folder_add(log, "report", "json", &text);
    }
    buffer_free(&text);
    log_folder_announce(log, "the report and the tools' output");
}
