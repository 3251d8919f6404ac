// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for what passes between hosts: tickets, a launcher's output, and reports. */
#include "base/compiler.h"
#include "check/inspection.h"
#include "check/peers.h"
#include "check/report_text.h"
#include "cluster/protocol.h"
#include "cluster/replies.h"
#include "fuzz/fuzz.h"
#include "ping/view.h"
#include "ping/wire.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool fuzz_ticket(const struct fuzz_input *input)
{
    struct ticket ticket, again;
    struct buffer text = {0};
    struct error error;
    const bool parsed = ticket_parse(&ticket, input->text, &error);
    if (parsed) {
        ticket_write(&ticket, &text);
        REQUIRE(is_safe(buffer_text(&text)) && !strpbrk(buffer_text(&text), "'\\!%"));
        REQUIRE(ticket_parse(&again, buffer_text(&text), &error));
        REQUIRE(again.timeout_ns == ticket.timeout_ns && !strcmp(again.payload, ticket.payload));
        REQUIRE(again.arguments.count == ticket.arguments.count);
        for (size_t i = 0; i < ticket.arguments.count; i++)
            REQUIRE(strcmp(again.arguments.items[i], ticket.arguments.items[i]) == 0);
        ticket_free(&again);
    }
    buffer_free(&text);
    ticket_free(&ticket);
    return parsed;
}

struct heard {
    bool has_ended[2], has_line;
};

static void on_line(void *context, size_t host, char *text)
{
    struct heard *heard = context;
    REQUIRE(!heard->has_ended[host] && !strchr(text, '\n'));
    heard->has_line = true;
}

static void on_message(void *context, size_t host, const char *text)
{
    REQUIRE(!((struct heard *)context)->has_ended[host] && is_safe(text));
}

static void on_ended(void *context, size_t host, const struct outcome *outcome)
{
    struct heard *heard = context;
    REQUIRE(!heard->has_ended[host] && is_safe(outcome->text));
    REQUIRE(*outcome->text || (outcome->kind == OUTCOME_EXITED && !outcome->status));
    heard->has_ended[host] = true;
}

/* The first line names the launcher. Each host ends once, and is then heard no more. */
bool fuzz_launcher(const struct fuzz_input *input)
{
    struct heard heard = {0};
    const struct launch_listener listener = {NULL, on_line, on_message, on_ended, &heard};
    char *rest = input->text;
    const char first = *strsep(&rest, "\n");
    struct hostlist hosts = {0};
    struct replies replies;
    struct error error;

    REQUIRE(hostlist_parse(&hosts, "a,b", &error));
    replies_init(&replies,
                 first == 's'   ? LAUNCHER_SRUN
                 : first == 'c' ? LAUNCHER_CLUSH
                                : LAUNCHER_PDSH,
                 &hosts, &listener);
    while (rest)
        replies_take(&replies, strsep(&rest, "\n"));
    replies_end_all(&replies, OUTCOME_LOST);
    REQUIRE(heard.has_ended[0] && heard.has_ended[1] && !replies.left);
    replies_free(&replies);
    hostlist_free(&hosts);
    return heard.has_line;
}

static void judge_as(struct inspection *inspection, struct peers *peers, const char *host,
                     const struct inventory *inventory)
{
    struct judge *judge = inspection_new_judge(inspection, host, inventory);
    peers_add(peers, &inspection->rules, judge);
    free(judge);
}

void fuzz_judge(const struct inventory *inventory)
{
    struct inspection inspection = {0};
    struct peers peers = {0};
    struct buffer text = {0};
    struct error error;

    REQUIRE(rules_choose(&inspection.rules, &(struct strings){0}, &(struct strings){0}, &error));
    judge_as(&inspection, &peers, "gpu01", inventory);
    /* Other rules apply where a site has said what it expects. */
    for (enum site_key key = 0; key < SITE_KEY_COUNT; key++) {
        inspection.site.has[key] = true;
        inspection.site.values[key] = key == SITE_READ_REQUEST ? 4096 : 1;
    }
    judge_as(&inspection, &peers, "gpu02", inventory);
    peers_finish(&peers, &inspection.report);
    report_sort(&inspection.report);
    report_add_text(&inspection.report, (struct report_style){.is_verbose = true}, &text);
    REQUIRE(text.length && is_safe_lines(buffer_text(&text)));
    buffer_free(&text);
    peers_free(&peers);
    inspection_free(&inspection);
}

static bool read_facts(struct inventory *inventory, char *rest)
{
    struct error error;
    while (rest)
        if (!inventory_read_line(inventory, strsep(&rest, "\n"), &error))
            return false;
    return inventory->is_complete;
}

bool fuzz_facts(const struct fuzz_input *input)
{
    struct inventory inventory = {0}, again = {0};
    struct buffer text = {0};
    const bool parsed = read_facts(&inventory, input->text);
    if (parsed) {
        fuzz_judge(&inventory);
        inventory_write(&inventory, false, &text);
        REQUIRE(read_facts(&again, text.data) && again.count == inventory.count);
    }
    buffer_free(&text);
    inventory_free(&again);
    inventory_free(&inventory);
    return parsed;
}

static void take_report_line(struct ping_tally *tally, size_t host,
                             const struct wire_message *message, struct buffer *out)
{
    const struct ping_view *const views[] = {&ping_text_view, ping_json_view};
    if (message->kind == WIRE_RAIL) {
        tally->senders.items[host].own_row = message->own_row;
        tally->senders.items[host].rails[message->rail_index] = message->rail;
    } else if (message->kind == WIRE_LINK) {
        REQUIRE(is_amount(ping_link_loss_percent(&message->link)));
        ping_tally_add(tally, host, &message->link);
    }
    for (size_t i = 0; i < LENGTH(views) && views[i]; i++) {
        if (message->kind == WIRE_PROGRESS && views[i]->sender)
            views[i]->sender(tally, host, out);
        if (message->kind == WIRE_LINK && views[i]->link)
            views[i]->link(tally, host, &message->link, out);
    }
}

/* An empty line starts the next host's report. */
bool fuzz_ping_report(const struct fuzz_input *input)
{
    static const char hosts[] = "a 10.0.0.1 10.1.0.1\nb 10.0.0.2 fd00::2\nc 10.0.0.3 10.1.0.3\n";
    const int fd = fuzz_file(hosts, sizeof(hosts) - 1);
    struct ping_outcome outcome = {0};
    struct wire_message message;
    struct buffer out = {0};
    struct error error;
    bool parsed = true;
    size_t host = 0;

    REQUIRE(hostfile_read(&outcome.file, fd, &error));
    outcome.tally = ping_tally_new(&outcome.file, &outcome.file.names);
    for (char *rest = input->text; parsed && rest;) {
        char *line = strsep(&rest, "\n");
        if (!*line)
            host = (host + 1) % outcome.file.names.count;
        else if ((parsed = wire_parse(line, &outcome.file, &message)))
            take_report_line(outcome.tally, host, &message, &out);
    }
    causes_find(outcome.tally, &outcome.causes);
    ping_text_view.end(&outcome, &out);
    if (ping_json_view)
        ping_json_view->end(&outcome, &out);
    REQUIRE(is_safe_lines(buffer_text(&out)));
    buffer_free(&out);
    VECTOR_FREE(&outcome.causes);
    ping_tally_free(outcome.tally);
    hostfile_free(&outcome.file);
    close(fd);
    return parsed;
}
