// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for what passes between hosts: tickets, the output of launchers and squeue, and facts. */
#include "base/compiler.h"
#include "check/inspection.h"
#include "check/peers.h"
#include "check/report_text.h"
#include "cluster/protocol.h"
#include "cluster/replies.h"
#include "cluster/slurm.h"
#include "fuzz/fuzz.h"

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

bool fuzz_squeue(const struct fuzz_input *input)
{
    const int fd = fuzz_file(input->bytes, input->size);
    struct hostlist nodes = {0};
    struct error error = {0};
    char number[24] = "";
    const bool parsed = slurm_read_job(fd, number, sizeof(number), &nodes, &error);
    REQUIRE(parsed ? nodes.names.count && *number && !number[strspn(number, "0123456789")]
                   : *error.text != '\0');
    hostlist_free(&nodes);
    close(fd);
    return parsed;
}
