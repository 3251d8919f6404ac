// SPDX-License-Identifier: GPL-2.0-or-later
#include "fuzz/scripted_launch.h"

#include "base/text.h"
#include "cluster/launch.h"

#include <string.h>

struct launch {
    struct launch *earlier;
    struct launch_listener listener;
    struct loop *loop;
    size_t host_count;
    bool is_over;
};

static char *rest_of_script;
static struct launch *latest;
static struct watch watch;

void scripted_launch_play(char *script)
{
    rest_of_script = script;
}

static struct launch *first_open(struct launch *launch)
{
    while (launch && launch->is_over)
        launch = launch->earlier;
    return launch;
}

static void end_hosts(struct launch *launch, enum outcome_kind kind)
{
    struct outcome outcome;
    outcome_set(&outcome, kind, 0, "");
    launch->is_over = true;
    for (size_t host = 0; launch->listener.ended && host < launch->host_count; host++)
        launch->listener.ended(launch->listener.context, host, &outcome);
}

static void print_line(const struct launch *launch, char *line)
{
    const struct launch_listener *listener = &launch->listener;
    const size_t host = (size_t)(unsigned char)*line - '0';
    if (host >= launch->host_count || !line[1])
        return;
    if (line[1] == '!' && listener->message)
        listener->message(listener->context, host, text_make_safe(line + 2));
    else if (line[1] != '!' && listener->line)
        listener->line(listener->context, host, line + 2);
}

static void play_line(void *context, short revents)
{
    (void)context, (void)revents;
    struct launch *launch = first_open(latest);
    char *line = strsep(&rest_of_script, "\n");
    watch.deadline_ns = 1;
    if (launch && line && *line == '<') {
        launch = first_open(launch->earlier);
        line++;
    }
    if (launch && (!line || *line == '-'))
        end_hosts(launch, line ? OUTCOME_EXITED : OUTCOME_LOST);
    else if (launch)
        print_line(launch, line);
}

struct launch *launch_start(const struct cluster *cluster, const struct launch_plan *plan,
                            struct loop *loop, const struct launch_listener *listener,
                            struct error *error)
{
    (void)error;
    struct launch *launch = memory_new(1, sizeof(*launch));
    const struct hostlist *hosts = plan->hosts ? plan->hosts : &cluster->hosts;
    *launch = (struct launch){latest, *listener, loop, hosts->names.count, false};
    if (!latest) {
        watch = (struct watch){-1, 0, 1, play_line, NULL};
        loop_add(loop, &watch);
    }
    latest = launch;
    return launch;
}

bool launch_is_over(const struct launch *launch)
{
    return launch->is_over;
}

void launch_close(struct launch *launch)
{
    struct launch **link = &latest;
    if (!launch)
        return;
    while (*link && *link != launch)
        link = &(*link)->earlier;
    *link = launch->earlier;
    if (!latest)
        loop_remove(launch->loop, &watch);
    free(launch);
}

bool launch_run(const struct cluster *cluster, const struct launch_plan *plan, struct loop *loop,
                const struct launch_listener *listener, struct error *error)
{
    struct launch *launch = launch_start(cluster, plan, loop, listener, error);
    while (!launch_is_over(launch))
        loop_step(loop);
    launch_close(launch);
    return true;
}
