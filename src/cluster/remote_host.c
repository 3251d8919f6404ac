// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/remote_host.h"

#include "base/clock.h"
#include "base/number.h"
#include "base/text.h"

#include <string.h>

enum {
    WAITING_MAX = 256, /* counters are totals, so a dropped sample only lengthens the next */
    TOLD_MAX = 64,
    EPOCHS_PER_START = 1 << 16
};

void remote_host_tell(struct remote_host *host, const char *text, struct grouping *notes)
{
    if (host->told.count >= TOLD_MAX || map_get(&host->told, text))
        return;
    map_put(&host->told, text, host);
    grouping_add(notes, host->reader.host, text);
}

static void show_skew(struct remote_host *host, struct grouping *notes)
{
    const int64_t skew_ns = host->clock.skew_ns;
    char amount[NUMBER_TEXT_SIZE], text[160] = "";
    number_format_duration(amount, llabs(skew_ns));
    if (skew_ns && !*host->reader.skew)
        remote_host_tell(host,
                         text_format(text, sizeof(text),
                                     "its clock is %s %s this host's; rates are still right, but "
                                     "check NTP",
                                     amount, skew_ns > 0 ? "ahead of" : "behind"),
                         notes);
    text_format(text, sizeof(text), "%c%s", skew_ns > 0 ? '+' : '-', amount);
    relay_reader_set_skew(&host->reader, skew_ns ? text : "");
}

bool remote_host_take_line(struct remote_host *host, const char *line, struct relay_time now,
                           struct grouping *notes, struct error *error)
{
    struct sample sample = {0};
    struct relay_time sent = {0};
    if (!relay_read(&host->reader, line, &sample, &sent, error)) {
        sample_free(&sample);
        return false;
    }
    VECTOR_EACH (note, &sample.notes)
        remote_host_tell(host, *note, notes);
    strings_free(&sample.notes);
    if (remote_clock_update(&host->clock, sent, now))
        show_skew(host, notes);
    remote_host_drop_oldest(host, host->waiting.count == WAITING_MAX);
    VECTOR_PUSH(&host->waiting, (struct waiting_sample){sent.now_ns, sample});
    return true;
}

int64_t remote_host_sent_ns(const struct remote_host *host, size_t index)
{
    return host->waiting.items[index].sent_ns - host->clock.ahead_ns;
}

void remote_host_drop_oldest(struct remote_host *host, size_t count)
{
    if (!count)
        return;
    for (size_t i = 0; i < count; i++)
        sample_free(&host->waiting.items[i].sample);
    host->waiting.count -= count;
    memmove(host->waiting.items, host->waiting.items + count,
            host->waiting.count * sizeof(*host->waiting.items));
}

void remote_host_deliver(struct remote_host *host, size_t count, struct sample *merged)
{
    if (host->stand_in) {
        sample_add_reading(merged, host->stand_in); /* in LINK_UNKNOWN, which retires the row */
        subject_release(host->stand_in);
        host->stand_in = NULL;
    }
    for (size_t i = 0; i < count; i++)
        sample_move(merged, &host->waiting.items[i].sample);
    remote_host_drop_oldest(host, count);
    merged->has_processes |= host->reader.has_processes;
    VECTOR_EACH (process, &host->reader.processes)
        VECTOR_PUSH(&merged->processes, *process);
}

static void add_silent_reading(struct sample *merged, const struct subject *subject,
                               const char *problem)
{
    sample_add_reading(merged, subject)->link.state = LINK_SILENT;
    sample_put_problem(merged, problem);
}

void remote_host_add_silence(struct remote_host *host, struct sample *merged,
                             struct grouping *notes)
{
    const char *problem = host->failure ? host->failure
                          : host->clock.lines
                              ? "it is slow to answer; check its load, and the network to it"
                              : "it has not answered yet; check that a login there works";
    remote_host_tell(host, problem, notes);
    if (!host->reader.forms.count && !host->stand_in) {
        host->stand_in = subject_new(SUBJECT_PORT, host->reader.host);
        subject_set(host->stand_in, FACT_HOST, host->reader.host);
    }
    if (host->stand_in) {
        add_silent_reading(merged, host->stand_in, problem);
        return;
    }
    /* Without a datum for each, a screen would go on showing the last values. */
    VECTOR_EACH (form, &host->reader.forms) {
        add_silent_reading(merged, form->subject, problem);
        VECTOR_EACH (datum, &form->data)
            if (datum->metric < METRIC_COUNT)
                sample_put_unknown(merged, datum->metric, VALUE_PENDING);
    }
}

void remote_host_restart(struct remote_host *host)
{
    remote_host_drop_oldest(host, host->waiting.count);
    host->clock = (struct remote_clock){.skew_ns = host->clock.skew_ns};
    host->reader.first_epoch += EPOCHS_PER_START;
}

void remote_host_free(struct remote_host *host)
{
    remote_host_drop_oldest(host, host->waiting.count);
    VECTOR_FREE(&host->waiting);
    relay_reader_free(&host->reader);
    subject_release(host->stand_in);
    free(host->failure);
    map_free(&host->told, NULL);
}
