// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/sender.h"

#include "base/clock.h"
#include "base/message.h"
#include "cluster/relay.h"
#include "output/json.h"
#include "output/sink.h"

struct sender {
    struct output output;
    struct relay_writer writer;
    struct sink sink;
};

static struct sender *sender_of(struct output *output)
{
    return CONTAINER_OF(output, struct sender, output);
}

/* The caller says all this itself, from the samples. */
static void keep_quiet(void *context, enum message_level level, const char *text)
{
    (void)context, (void)level, (void)text;
}

static bool start(struct output *output, struct session *session, struct error *error)
{
    (void)error;
    sink_open(&sender_of(output)->sink, session);
    message_redirect(keep_quiet, NULL);
    return true;
}

static bool send_sample(struct output *output, struct session *session, const struct sample *sample,
                        struct error *error)
{
    struct sender *sender = sender_of(output);
    const struct relay_time now = {clock_now_ns(), clock_wall_ns()};
    (void)session;
    if (!sink_is_full(&sender->sink))
        json_add_line(&sender->sink.spool.text, relay_write(&sender->writer, sample, now));
    return sink_flush(&sender->sink, error);
}

static bool finish(struct output *output, struct session *session, struct error *error)
{
    (void)session;
    message_redirect(NULL, NULL);
    return sink_drain(&sender_of(output)->sink, error);
}

static void close_sender(struct output *output)
{
    struct sender *sender = sender_of(output);
    sink_close(&sender->sink);
    relay_writer_free(&sender->writer);
    free(sender);
}

struct output *sender_new(metric_groups groups, metric_groups slow_groups, struct error *error)
{
    static const struct output_ops ops = {
        .start = start, .sample = send_sample, .finish = finish, .close = close_sender};
    struct sender *sender = memory_new(1, sizeof(*sender));
    (void)error;
    sender->output = (struct output){.ops = &ops, .groups = groups, .slow_groups = slow_groups};
    return &sender->output;
}
