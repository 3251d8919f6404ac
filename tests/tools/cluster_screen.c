// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * cluster_screen fabric|hosts|hung HOSTS SECONDS: the real sampler and screens over a made-up
 * cluster. With "hung", the hosts' devices stop answering after a few samples.
 */
#include "output/stream.h"
#include "sample/sampler.h"
#include "tools/made_up_cluster.h"
#include "tui/screen.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static struct made_up_cluster cluster;
static bool hangs;

static void read_cluster(struct probe *probe, const struct tick *tick, struct sample *sample)
{
    static int64_t origin_ns;
    static unsigned reads;
    (void)probe;
    while (hangs && ++reads > 2)
        pause();
    if (!origin_ns)
        origin_ns = tick->due_ns - NS_PER_S;
    made_up_cluster_read(&cluster, tick->due_ns - origin_ns, tick->groups & GROUP_BIT(GROUP_ERRORS),
                         sample);
}

static void close_cluster(struct probe *probe)
{
    (void)probe;
    made_up_cluster_free(&cluster);
}

int main(int argc, char **argv)
{
    static const struct probe_ops ops = {.read = read_cluster, .close = close_cluster};
    static struct probe probe = {.ops = &ops, .groups = GROUP_BIT(GROUP_TRAFFIC)};
    struct error error = {.text = "usage: cluster_screen fabric|hosts|hung HOSTS SECONDS"};
    struct session session;
    struct style style = {0};
    uint64_t hosts = 0;
    setlocale(LC_CTYPE, "");
    bool succeeded = session_init(&session, &error) && argc == 4 &&
                     number_parse_u64(argv[2], &hosts) &&
                     number_parse_duration(argv[3], &session.schedule.interval_ns);
    if (succeeded) {
        hangs = strcmp(argv[1], "hung") == 0;
        probe.is_patient = !hangs;
        columns_add_group(&style.columns, GROUP_TRAFFIC);
        made_up_cluster_init(&cluster, (unsigned)hosts, strcmp(argv[1], "fabric") == 0);
        struct output *stream = stream_new(&format_text, &style, false);
        struct feed *feed = sampler_new();
        sampler_add(feed, &probe);
        session_set_feed(&session, feed, &error);
        session_add_output(
            &session,
            screen_new(&(struct screen_setup){.style = &style, .stream = stream}, &session));
        session_add_output(&session, stream);
        succeeded = session_run(&session, &error);
    }
    if (!succeeded)
        fprintf(stderr, "%s\n", error.text);
    session_free(&session);
    return !succeeded;
}
