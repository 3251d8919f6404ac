// SPDX-License-Identifier: GPL-2.0-or-later
#include "session/session.h"

#include "base/message.h"
#include "base/spool.h"

#include <unistd.h>

static struct session *session_of(struct feed_listener *listener)
{
    return CONTAINER_OF(listener, struct session, listener);
}

void session_interrupt(struct session *session)
{
    session->stopping = session->interrupted = true;
}

void session_fail(struct session *session, const struct error *error)
{
    if (!session->failed)
        session->error = *error;
    session->stopping = session->failed = true;
}

void session_wind_up(struct session *session)
{
    if (session->feed->ops->wind_up)
        session->feed->ops->wind_up(session->feed);
    else
        session->stopping = true;
}

static bool has_measured_value(const struct monitor *monitor)
{
    VECTOR_EACH (row, &monitor->rows)
        for (size_t i = 0; i < (*row)->present.count; i++) {
            const enum metric_id metric = (*row)->present.ids[i];
            if (metrics[metric].group != GROUP_LINK && row_status(*row, metric) == VALUE_KNOWN)
                return true;
        }
    return false;
}

static bool on_sample(struct feed_listener *listener, const struct sample *sample)
{
    struct session *session = session_of(listener);
    struct error error;
    if (session->stopping)
        return false;
    monitor_apply(&session->monitor, sample);
    if (session->monitor.overflowed) {
        error_set(&error, "more than %d ports or links; select fewer", MONITOR_ROW_MAX);
        session_fail(session, &error);
    }
    if (!sample->partial && !sample->baseline) {
        session->periods++;
        session->measured = session->measured || has_measured_value(&session->monitor);
    }
    VECTOR_EACH (note, &sample->notes)
        message(MESSAGE_WARNING, "%s", *note);
    VECTOR_EACH (entry, &session->outputs) {
        const struct output_ops *ops = (*entry)->ops;
        if ((ops->sample && !ops->sample(*entry, session, sample, &error)) ||
            (ops->period && !sample->partial && !ops->period(*entry, session, &error)))
            session_fail(session, &error);
    }
    return !session->stopping;
}

static void on_progress(struct feed_listener *listener, const char *text)
{
    VECTOR_EACH (output, &session_of(listener)->outputs)
        if ((*output)->ops->progress)
            (*output)->ops->progress(*output, text);
}

static void on_long_work(struct monitor *monitor)
{
    VECTOR_EACH (output, &CONTAINER_OF(monitor, struct session, monitor)->outputs)
        if ((*output)->ops->attend)
            (*output)->ops->attend(*output);
}

static void on_end(struct feed_listener *listener, const struct error *error)
{
    if (error)
        session_fail(session_of(listener), error);
    session_of(listener)->stopping = true;
}

static void on_signal(void *context, const siginfo_t *signal)
{
    (void)signal;
    spools_hurry();
    session_interrupt(context);
}

bool session_init(struct session *session, struct error *error)
{
    *session =
        (struct session){.loop = loop_new(error), .listener = {on_sample, on_progress, on_end}};
    gethostname(session->monitor.host, sizeof(session->monitor.host) - 1);
    return session->loop != NULL;
}

bool session_set_feed(struct session *session, struct feed *feed, struct error *error)
{
    if (session->feed) {
        feed->ops->close(feed);
        return error_usage(error, "choose one of -f, --hosts, --fabric and --demo");
    }
    session->feed = feed;
    /* A key may steer a replay or restart other hosts, which their feeds can't take in mid-sample.
     */
    session->monitor.on_long_work = feed->is_reentrant ? on_long_work : NULL;
    return true;
}

void session_add_output(struct session *session, struct output *output)
{
    VECTOR_PUSH(&session->outputs, output);
}

static void gather_groups(struct session *session)
{
    struct schedule *schedule = &session->schedule;
    schedule->groups = GROUP_BIT(GROUP_TRAFFIC) | (schedule->burst_ns ? GROUP_BIT(GROUP_BURST) : 0);
    schedule->slow_groups = 0;
    schedule->listener_is_brief = true;
    VECTOR_EACH (output, &session->outputs) {
        schedule->groups |= (*output)->groups;
        schedule->slow_groups |= (*output)->slow_groups;
        schedule->listener_is_brief &= (*output)->is_brief;
    }
}

void session_adjust(struct session *session)
{
    gather_groups(session);
    if (session->feed->ops->adjust)
        session->feed->ops->adjust(session->feed, &session->schedule);
}

bool session_run(struct session *session, struct error *error)
{
    size_t started = 0;
    loop_on_interrupt(session->loop, on_signal, session);
    if (!session->feed->is_replay) /* which can wait for its reader */
        message_send_from(session->loop);
    while (started < session->outputs.count && !session->failed) {
        struct output *output = session->outputs.items[started];
        if (output->ops->start && !output->ops->start(output, session, error))
            session_fail(session, error);
        else
            started++;
    }
    gather_groups(session);
    if (!session->failed &&
        !session->feed->ops->start(session->feed, session->loop, &session->schedule,
                                   &session->listener, error))
        session_fail(session, error);
    while (!session->stopping)
        loop_step(session->loop);
    for (size_t i = 0; i < started; i++) {
        struct output *output = session->outputs.items[i];
        if (output->ops->finish && !output->ops->finish(output, session, error))
            session_fail(session, error);
    }
    if (session->failed)
        *error = session->error;
    else if (!session->measured && (session->periods || !session->interrupted))
        return error_set(error, "nothing was measured");
    return !session->failed;
}

void session_free(struct session *session)
{
    if (session->feed)
        session->feed->ops->close(session->feed);
    VECTOR_EACH (output, &session->outputs)
        (*output)->ops->close(*output);
    VECTOR_FREE(&session->outputs);
    monitor_free(&session->monitor);
    message_send_from(NULL);
    loop_free(session->loop);
}
