// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/merge.h"

#include "base/clock.h"
#include "base/message.h"
#include "base/number.h"
#include "base/text.h"
#include "cluster/launch.h"
#include "ping/wire.h"

#define SILENCE_NS (60 * NS_PER_S)
#define LINKS_MAX (UINT64_C(1) << 28)

struct peer {
    size_t finished, failed, total, links;
    int64_t heard_ns; /* 0 until it starts */
    bool is_listed, is_complete, is_over;
};

struct merge {
    struct collector *collector;
    struct ping_tally *tally;
    struct peer *peers;
    size_t left;
    struct map notes; /* told already */
    struct watch timer;
};

static void end_peer(struct merge *merge, size_t host, const char *problem)
{
    if (merge->peers[host].is_over)
        return;
    merge->peers[host].is_over = true;
    merge->left--;
    if (problem)
        merge->tally->senders.items[host].problem = memory_copy_text(problem);
}

static void on_started(void *context, size_t host)
{
    ((struct merge *)context)->peers[host].heard_ns = clock_now_ns();
}

static void take_message(struct merge *merge, size_t host, const struct wire_message *message)
{
    struct peer *peer = &merge->peers[host];
    struct sender *sender = &merge->tally->senders.items[host];
    if (message->kind == WIRE_RAIL) {
        sender->own_row = message->own_row;
        sender->rails[message->rail_index] = message->rail;
        return;
    }
    if (!peer->is_listed)
        collector_add_sender(merge->collector, host);
    peer->is_listed = true;
    if (message->kind == WIRE_PROGRESS) {
        peer->finished = message->finished;
        peer->failed = message->failed;
        peer->total = message->total;
    } else if (message->kind == WIRE_END) {
        peer->is_complete = peer->links == message->total;
        peer->finished = peer->total;
    } else if (peer->links++ < peer->total) {
        collector_add_link(merge->collector, host, &message->link);
    }
}

static void on_line(void *context, size_t host, char *text)
{
    struct merge *merge = context;
    struct wire_message message;
    char start[60], problem[200];
    if (merge->peers[host].is_over)
        return;
    on_started(merge, host);
    text_copy(start, sizeof(start), text);
    if (wire_parse(text, merge->tally->file, &message))
        take_message(merge, host, &message);
    else
        end_peer(merge, host,
                 text_format(problem, sizeof(problem),
                             "its report can't be read ('%s'); install the same ibtop there",
                             text_make_safe(start)));
}

/* Errors come with the host's end. */
static void on_message(void *context, size_t host, const char *text)
{
    struct merge *merge = context;
    if (merge->peers[host].is_over || text_starts_with(text, "error") ||
        map_get(&merge->notes, text))
        return;
    map_put(&merge->notes, text, merge);
    message(MESSAGE_NOTE, "%s: %s", merge->tally->senders.items[host].name, text);
}

static void on_ended(void *context, size_t host, const struct outcome *outcome)
{
    struct merge *merge = context;
    end_peer(merge, host,
             merge->peers[host].is_complete ? NULL
             : *outcome->text               ? outcome->text
                                            : "its report is incomplete; run it again");
}

static void on_timer(void *context, short revents)
{
    (void)revents;
    struct merge *merge = context;
    const int64_t now_ns = clock_now_ns();
    struct peer sum = {0};
    for (size_t host = 0; host < merge->tally->senders.count; host++) {
        const struct peer *peer = &merge->peers[host];
        if (peer->heard_ns && now_ns - peer->heard_ns > SILENCE_NS)
            end_peer(merge, host, "it has been silent for a minute; check that it is up");
        sum.finished += peer->finished;
        sum.failed += peer->failed;
        sum.total += peer->total;
    }
    collector_show_progress(sum.finished, sum.failed, sum.total);
    merge->timer.deadline_ns = now_ns + NS_PER_S / 2;
}

static void on_interrupt(void *context, const siginfo_t *signal)
{
    (void)signal;
    struct merge *merge = context;
    merge->collector->outcome->interrupted = true;
    for (size_t host = 0; host < merge->tally->senders.count; host++)
        end_peer(merge, host, merge->peers[host].is_complete ? NULL : "interrupted");
}

static void list_arguments(const struct ping_options *options, size_t senders,
                           struct strings *words)
{
    strings_add(words, "ping");
    VECTOR_PUSH(words, memory_format("--senders=%zu", senders));
    VECTOR_PUSH(words, memory_format("--arp-rate=%zu", (size_t)options->arp_rate));
    VECTOR_PUSH(words, memory_format("--count=%zu", (size_t)options->count));
    VECTOR_PUSH(words, memory_format("--timeout=%.6f", clock_seconds(options->timeout_ns)));
    if (options->in_flight)
        VECTOR_PUSH(words, memory_format("--parallel=%zu", (size_t)options->in_flight));
    if (options->interfaces)
        VECTOR_PUSH(words, memory_format("--interfaces=%s", options->interfaces));
    if (options->full_mesh)
        strings_add(words, "--fullmesh");
    VECTOR_PUSH(words, NULL);
}

static bool check_size(const struct ping_tally *tally, const struct ping_options *options,
                       struct error *error)
{
    const uint64_t links = (uint64_t)tally->senders.count * tally->file->addresses.count *
                           (options->full_mesh ? tally->file->rail_count : 1);
    char duration[NUMBER_TEXT_SIZE];
    if (links > LINKS_MAX)
        return error_set(error, "that is more than %zu links; give --hosts a part of the cluster",
                         (size_t)LINKS_MAX);
    if (links / options->arp_rate >= 10)
        message(MESSAGE_NOTE, "%zu links at %zu a second (--arp-rate) will take at least %s",
                (size_t)links, (size_t)options->arp_rate,
                number_format_duration(duration, (int64_t)(links / options->arp_rate) * NS_PER_S));
    return true;
}

bool merge_run(const struct cluster *cluster, const struct ping_options *options,
               struct collector *collector, struct error *error)
{
    const size_t count = cluster->hosts.names.count;
    struct merge merge = {
        .collector = collector, .tally = collector->outcome->tally, .left = count};
    struct loop *loop = check_size(merge.tally, options, error) ? loop_new(error) : NULL;
    struct strings arguments = {0};
    struct buffer payload = {0};
    if (!loop)
        return false;
    merge.peers = memory_new(count, sizeof(*merge.peers));
    merge.timer = (struct watch){-1, 0, clock_now_ns(), on_timer, &merge};
    loop_add(loop, &merge.timer);
    loop_on_interrupt(loop, on_interrupt, &merge);
    list_arguments(options, count, &arguments);
    hostfile_write(merge.tally->file, &payload);
    const struct launch_plan plan = {.arguments = (const char *const *)arguments.items,
                                     .payload = buffer_text(&payload)};
    const struct launch_listener listener = {on_started, on_line, on_message, on_ended, &merge};
    struct launch *launch = launch_start(cluster, &plan, loop, &listener, error);
    const bool started = launch != NULL;
    while (started && merge.left)
        loop_step(loop);
    launch_close(launch);
    loop_free(loop);
    map_free(&merge.notes, NULL);
    free(merge.peers);
    strings_free(&arguments);
    buffer_free(&payload);
    return started;
}
