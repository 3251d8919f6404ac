// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * launch [OPTIONS] -- ARGUMENT...: runs itself on many hosts as ibtop would, and prints each event.
 * On a host it is the agent, or else runs its arguments as a command.
 */
#include "cluster/launch.h"
#include "base/lines.h"
#include "cli/launch_options.h"
#include "cluster/agent.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

struct settings {
    struct cluster_request request;
    const char *payload;
    int64_t timeout_ns;
};

static const struct option_spec table[] = {
    LAUNCH_OPTION_SPECS,
    {"payload", 0, "FILE", option_text, offsetof(struct settings, payload), ""},
    {"timeout", 0, "TIME", option_duration, offsetof(struct settings, timeout_ns), ""},
};
static const struct option_group group = OPTION_GROUP("", table, struct settings);

static void on_line(void *context, size_t host, char *text)
{
    printf("%s out %s\n", ((struct strings *)context)->items[host], text);
}

static void on_message(void *context, size_t host, const char *text)
{
    printf("%s err %s\n", ((struct strings *)context)->items[host], text);
}

static void on_ended(void *context, size_t host, const struct outcome *outcome)
{
    printf("%s %s %d %s\n", ((struct strings *)context)->items[host],
           outcome_kind_names[outcome->kind], outcome->status, outcome->text);
}

static void read_payload(const char *path, struct buffer *payload)
{
    struct lines lines = {.fd = open(path, O_RDONLY | O_CLOEXEC)};
    for (const char *line = NULL; (line = lines_next(&lines));)
        buffer_format(payload, "%s\n", line);
    close(lines.fd);
    lines_free(&lines);
}

static bool call(struct loop *loop, int argc, char **argv, struct error *error)
{
    struct settings settings = {0};
    struct operands operands = {0};
    struct cluster cluster = {0};
    struct buffer payload = {0};
    bool ran = options_parse(&(struct option_binding){&group, &settings}, 1, false, argc, argv,
                             &operands, error) &&
               (operands.command || error_usage(error, "no command")) &&
               cluster_open(&cluster, &settings.request, &(struct sysroot){.path = ""}, error);
    if (settings.payload)
        read_payload(settings.payload, &payload);
    const struct launch_plan plan = {.arguments = (const char *const *)operands.command,
                                     .payload = payload.data,
                                     .tells_names = true,
                                     .timeout_ns = settings.timeout_ns};
    const struct launch_listener listener = {NULL, on_line, on_message, on_ended,
                                             &cluster.hosts.names};
    ran = ran && launch_run(&cluster, &plan, loop, &listener, error);
    cluster_close(&cluster);
    buffer_free(&payload);
    strings_free(&settings.request.hosts);
    VECTOR_FREE(&operands.words);
    return ran;
}

int main(int argc, char **argv)
{
    struct error error = {0};
    int status = 0;
    if (argc > 1 && agent_host_name())
        return execvp(argv[1], argv + 1);
    signal(SIGPIPE, SIG_IGN);
    setvbuf(stdout, NULL, _IOLBF, 0);
    struct loop *loop = loop_new(&error);
    const bool is_agent = argc == 3 && strcmp(argv[1], "--agent") == 0;
    const bool ran = loop && (is_agent ? agent_run(loop, argv[2], &status, &error)
                                       : call(loop, argc, argv, &error));
    loop_free(loop);
    if (!ran)
        fprintf(stderr, "error: %s\n", error.text);
    return ran ? status : 1;
}
