// SPDX-License-Identifier: GPL-2.0-or-later
#include "ping/view.h"

#include "base/clock.h"
#include "output/json.h"

#include <math.h>

static const char *or_null(const char *text)
{
    return *text ? text : NULL;
}

static json_t *number(bool is_known, double value)
{
    return is_known ? json_real(round(value * 1000) / 1000) : json_null();
}

static void add_sender(const struct ping_tally *tally, size_t index, struct buffer *out)
{
    static const char *const keys[] = {"device",    "guid", "state",  "physical_state",
                                       "interface", "link", "address"};
    const struct sender *sender = &tally->senders.items[index];
    for (size_t rail = 0; rail < tally->file->rail_count; rail++) {
        if (!sender->rails[rail].is_used)
            continue;
        json_t *object =
            json_pack("{ss ss si}", "type", "rail", "host", sender->name, "rail", (int)rail);
        for (size_t fact = 0; fact < LENGTH(keys); fact++)
            json_object_set_new(object, keys[fact],
                                json_pack("s?", or_null(sender->rails[rail].facts[fact])));
        json_add_line(out, object);
    }
}

static void add_link(const struct ping_tally *tally, size_t index, const struct ping_link *link,
                     struct buffer *out)
{
    const struct sender *sender = &tally->senders.items[index];
    const struct local_rail *rail = &sender->rails[link->from];
    const struct address *target = hostfile_address(tally->file, link->host, link->to);
    const bool tested = link->status != PING_UNTESTED, timed = tested && link->received;
    char address[ADDRESS_TEXT_SIZE];
    json_add_line(
        out,
        json_pack("{ss ss si ss? ss? ss? ss si ss ss so so so so so so so ss?}", "type", "link",
                  "source_host", sender->name, "source_rail", link->from, "device",
                  or_null(rail->facts[RAIL_DEVICE]), "interface",
                  or_null(rail->facts[RAIL_INTERFACE]), "source_ip",
                  or_null(local_rail_address(rail, target)), "target_host",
                  tally->file->names.items[link->host], "target_rail", link->to, "target_ip",
                  address_format(address, target), "status", ping_status_names[link->status],
                  "sent", tested ? json_integer(link->sent) : json_null(), "received",
                  tested ? json_integer(link->received) : json_null(), "loss_percent",
                  number(tested, ping_link_loss_percent(link)), "min_ms",
                  number(timed, link->min_ms), "avg_ms", number(timed, link->mean_ms), "max_ms",
                  number(timed, link->max_ms), "mdev_ms", number(timed, link->mdev_ms), "error",
                  or_null(ping_cause_text(link->cause))));
}

static void add_end(const struct ping_outcome *outcome, struct buffer *out)
{
    const uint32_t *total = outcome->tally->total.of;
    VECTOR_EACH (cause, &outcome->causes)
        json_add_line(out,
                      json_pack("{ss ss ss? so sI ss ss ss}", "type", "cause", "cause",
                                cause_kind_names[cause->kind], "host", cause->host, "rail",
                                cause->rail < 0 ? json_null() : json_integer(cause->rail), "links",
                                (json_int_t)cause->fault_count, "subject", cause->subject, "found",
                                cause->found, "advice", cause->advice));
    VECTOR_EACH (sender, &outcome->tally->senders)
        if (sender->problem)
            json_add_line(out, json_pack("{ss ss ss}", "type", "no_result", "host", sender->name,
                                         "error", sender->problem));
    json_add_line(out,
                  json_pack("{ss sb sI sI sI sb so so?}", "type", "summary", "passed",
                            ping_tally_is_clean(outcome->tally), "ok", (json_int_t)total[PING_OK],
                            "failed", (json_int_t)total[PING_FAILED], "untested",
                            (json_int_t)total[PING_UNTESTED], "interrupted", outcome->interrupted,
                            "seconds", number(true, clock_seconds(outcome->duration_ns)), "log",
                            json_string(outcome->log_path)));
}

const struct ping_view *const ping_json_view =
    &(const struct ping_view){.sender = add_sender, .link = add_link, .end = add_end};
