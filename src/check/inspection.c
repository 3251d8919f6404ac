// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/inspection.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/text.h"
#include "check/peers.h"
#include "inventory/gather.h"
#include "inventory/site_command.h"

#include <string.h>

static bool includes_any(const struct inspection *inspection, const char *const *names)
{
    for (; *names; names++)
        if (rules_include(&inspection->rules, *names))
            return true;
    return false;
}

bool inspection_gather(const struct inspection *inspection, const struct sysroot *root,
                       struct inventory *inventory, struct error *error)
{
    /* With half of the time for its GPUs, a host can still say that they hang. */
    const bool reads_gpus =
        includes_any(inspection, (const char *[]){"gpu.", "cluster.vbios", NULL});
    const struct gathering gathering = {root, inventory,
                                        reads_gpus ? (inspection->timeout_ns + 1) / 2 : 0};
    return gather_all(&gathering, error) &&
           (!includes_any(inspection, (const char *[]){"host.command", "cluster.commands", NULL}) ||
            site_commands_run(&inspection->commands, inspection->loop, inventory, error));
}

struct judge *inspection_new_judge(struct inspection *inspection, const char *host,
                                   const struct inventory *inventory)
{
    struct judge *judge = memory_new(1, sizeof(*judge));
    judge->report = &inspection->report;
    judge->site = &inspection->site;
    judge->devices = &inspection->devices;
    judge->host = host;
    judge->inventory = inventory;
    return judge;
}

struct reply {
    struct buffer text; /* kept as text until it is whole: a tenth of an inventory's size */
    bool is_too_long;
};

struct collection {
    struct inspection *inspection;
    const struct cluster *cluster;
    struct reply *replies;
    struct peers peers;
    size_t ended_count;
};

static void on_line(void *context, size_t host, char *text)
{
    enum {
        REPLY_BYTES_MAX = 16 << 20
    };
    struct reply *reply = &((struct collection *)context)->replies[host];
    reply->is_too_long |= reply->text.length > REPLY_BYTES_MAX;
    if (reply->is_too_long)
        return;
    buffer_add(&reply->text, text);
    buffer_add_char(&reply->text, '\n');
}

static bool parse_reply(struct reply *reply, struct inventory *inventory, struct error *error)
{
    for (char *rest = reply->text.data; rest;)
        if (!inventory_read_line(inventory, strsep(&rest, "\n"), error))
            return false;
    return (inventory->is_complete && inventory->parts[PART_HOST].count) ||
           error_set(error, "its facts are cut short; run 'ibtop check' there");
}

/* A host that was not checked fails whatever --only says: the cluster must not pass without it. */
static void add_unreached(struct report *report, const char *host, enum outcome_kind kind,
                          const char *text)
{
    report_add_problem(
        report, host,
        (struct result){
            kind == OUTCOME_INTERRUPTED ? RESULT_SKIP : RESULT_FAIL, "cluster.reach", "host",
            .expected = kind == OUTCOME_EXITED ? "its facts" : "an answer, without a password"},
        text);
}

static void judge_reply(struct collection *self, const char *host,
                        const struct inventory *inventory)
{
    struct inspection *inspection = self->inspection;
    struct judge *judge = inspection_new_judge(inspection, host, inventory);
    if (rules_include(&inspection->rules, "cluster.reach"))
        report_add(&inspection->report, host,
                   &(struct result){RESULT_PASS, "cluster.reach", "host", "it answers",
                                    "an answer, without a password", NULL});
    peers_add(&self->peers, &inspection->rules, judge);
    log_add_facts(&inspection->log, host, inventory);
    free(judge);
}

static void on_end(void *context, size_t index, const struct outcome *outcome)
{
    struct collection *self = context;
    const struct strings *names = &self->cluster->hosts.names;
    struct inventory inventory = {0};
    struct error error;
    char progress[64];
    if (*outcome->text)
        add_unreached(&self->inspection->report, names->items[index], outcome->kind, outcome->text);
    else if (!parse_reply(&self->replies[index], &inventory, &error))
        add_unreached(&self->inspection->report, names->items[index], outcome->kind, error.text);
    else
        judge_reply(self, names->items[index], &inventory);
    inventory_free(&inventory);
    buffer_free(&self->replies[index].text);
    message_progress(text_format(progress, sizeof(progress), "checked %zu of %zu hosts",
                                 ++self->ended_count, names->count));
}

static struct strings list_arguments(const struct inspection *inspection)
{
    struct strings arguments = {0};
    struct buffer only = {0};
    strings_add(&arguments, "check");
    strings_add(&arguments, "--facts");
    VECTOR_EACH (rule, &inspection->rules)
        buffer_join(&only, ",", (*rule)->name);
    VECTOR_PUSH(&arguments, memory_format("--only=%s", only.data));
    VECTOR_PUSH(&arguments, memory_format("--timeout=%.9f", clock_seconds(inspection->timeout_ns)));
    VECTOR_EACH (command, &inspection->commands)
        VECTOR_PUSH(&arguments, memory_format("--command=%s", *command));
    VECTOR_PUSH(&arguments, NULL);
    buffer_free(&only);
    return arguments;
}

bool inspection_hosts(struct inspection *inspection, const struct cluster *cluster,
                      struct error *error)
{
    const size_t count = cluster->hosts.names.count;
    struct strings arguments = list_arguments(inspection);
    struct collection self = {.inspection = inspection,
                              .cluster = cluster,
                              .replies = memory_new(count, sizeof(struct reply))};
    const struct launch_plan plan = {.arguments = (const char *const *)arguments.items,
                                     .timeout_ns = inspection->timeout_ns};
    const struct launch_listener listener = {.line = on_line, .ended = on_end, .context = &self};
    const bool has_run = launch_run(cluster, &plan, inspection->loop, &listener, error);
    message_progress("");
    peers_finish(&self.peers, &inspection->report);
    peers_free(&self.peers);
    for (size_t i = 0; i < count; i++)
        buffer_free(&self.replies[i].text);
    free(self.replies);
    strings_free(&arguments);
    return has_run;
}

void inspection_free(struct inspection *inspection)
{
    spec_free(&inspection->devices);
    VECTOR_FREE(&inspection->rules);
    strings_free(&inspection->commands);
    if (inspection->loop)
        loop_free(inspection->loop);
    log_folder_close(&inspection->log);
    report_free(&inspection->report);
}
