// SPDX-License-Identifier: GPL-2.0-or-later
/* Targets for whole commands over hosts that may say anything; see scripted_launch.h. */
#include "bench/bench.h"
#include "fuzz/fuzz.h"
#include "fuzz/scripted_launch.h"
#include "ping/ping.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct sysroot root = {.path = "/nonexistent"};

static struct cluster three_hosts(void)
{
    struct cluster cluster = {.launcher = LAUNCHER_PDSH, .sysroot = ""};
    struct error error;
    REQUIRE(hostlist_parse(&cluster.hosts, "a,b,c", &error));
    return cluster;
}

static void check_bench_outcome(const struct bench_outcome *outcome)
{
    struct buffer out = {0};
    VECTOR_EACH (each, &outcome->measurements) {
        REQUIRE(isnan(each->value) || is_amount(each->value));
        REQUIRE(each->verdict != VERDICT_PASS || is_amount(each->value));
    }
    bench_view_text(outcome, false, &out);
    if (bench_view_json)
        bench_view_json(outcome, false, &out);
    REQUIRE(is_safe_lines(buffer_text(&out)));
    buffer_free(&out);
}

/* The first line names the test, with a '+' after it for --all-sizes. True if something passed. */
bool fuzz_bench_hosts(const struct fuzz_input *input)
{
    char *script = input->text;
    const char *first = strsep(&script, "\n");
    struct cluster cluster = three_hosts();
    struct bench_job job = {.log = &(struct log_folder){0},
                            .root = &root,
                            .cluster = &cluster,
                            .all_sizes = strchr(first, '+') != NULL};
    struct bench_outcome outcome = {0};
    struct error error = {0};
    bool has_pass = false;

    for (enum bench_test test = 0; test < BENCH_TEST_COUNT; test++)
        if (strstr(first, bench_test_names[test]))
            job.test = test;
    if (job.test >= BENCH_P2P)
        job.min.value = 1e9;
    scripted_launch_play(script);
    if (bench_job_complete(&job, &(struct config){0}, &error)) {
        job.command = job.pair_command = "tool {hosts} {ranks}";
        REQUIRE(bench_run(&job, &outcome, &error) || *error.text);
        check_bench_outcome(&outcome);
    }
    VECTOR_EACH (each, &outcome.measurements)
        has_pass |= each->verdict == VERDICT_PASS;
    bench_outcome_free(&outcome);
    cluster_close(&cluster);
    return has_pass;
}

static const char *write_ping_file(void)
{
    const char *path = fuzz_path("nodes_ip.txt");
    FILE *file = fopen(path, "we");
    REQUIRE(file);
    fputs("a 10.0.0.1 10.1.0.1\nb 10.0.0.2 fd00::2\nc 10.0.0.3 10.1.0.3\n", file);
    REQUIRE(fclose(file) == 0);
    return path;
}

/* What the views make of each line goes here, in place of stdout. */
static struct buffer shown;

static void show_sender(const struct ping_tally *tally, size_t sender, struct buffer *out)
{
    (void)out;
    ping_text_view.sender(tally, sender, &shown);
    if (ping_json_view && ping_json_view->sender)
        ping_json_view->sender(tally, sender, &shown);
}

static void show_link(const struct ping_tally *tally, size_t sender, const struct ping_link *link,
                      struct buffer *out)
{
    (void)out;
    REQUIRE(is_amount(ping_link_loss_percent(link)));
    if (ping_json_view)
        ping_json_view->link(tally, sender, link, &shown);
}

static void show_end(const struct ping_outcome *outcome, struct buffer *out)
{
    (void)out;
    ping_text_view.end(outcome, &shown);
    if (ping_json_view)
        ping_json_view->end(outcome, &shown);
}

/* True if a host's report was whole. */
bool fuzz_ping_hosts(const struct fuzz_input *input)
{
    static const struct ping_view view = {
        .sender = show_sender, .link = show_link, .end = show_end};
    struct cluster cluster = three_hosts();
    const struct ping_job job = {
        .hostfile_path = write_ping_file(), .root = &root, .cluster = &cluster, .view = &view};
    struct ping_outcome outcome = {0};
    struct error error;
    size_t whole = 0;

    scripted_launch_play(input->text);
    REQUIRE(ping_run(&job, &outcome, &error));
    REQUIRE(is_safe_lines(buffer_text(&shown)));
    VECTOR_EACH (sender, &outcome.tally->senders)
        whole += !sender->problem;
    REQUIRE(whole == outcome.tally->senders.count || !ping_tally_is_clean(outcome.tally));
    buffer_free(&shown);
    ping_outcome_free(&outcome);
    cluster_close(&cluster);
    return whole > 0;
}
