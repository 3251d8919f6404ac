// SPDX-License-Identifier: GPL-2.0-or-later
#include "bench/bench.h"

#include "output/json.h"

#include <math.h>

static json_t *number(double value)
{
    return isnan(value) ? json_null() : json_real(value);
}

static void add_measurement(const struct bench_outcome *outcome, const struct measurement *each,
                            struct buffer *out)
{
    json_t *sizes = json_array();
    VECTOR_EACH (point, &each->curve)
        if (point->bytes && each->verdict != VERDICT_ERROR)
            json_array_append_new(sizes, json_pack("{sI so}", "bytes", (json_int_t)point->bytes,
                                                   "value", number(point->value)));
    json_add_line(out, json_pack("{ss ss si ss ss ss ss ss so so so so ss? ss? ss? so}", "type",
                                 "measurement", "test", outcome->test, "round", (int)each->round,
                                 "path", each->path, "from", each->from, "to", each->to, "result",
                                 verdict_names[each->verdict], "unit",
                                 each->unit == FIGURE_TIME ? "seconds" : "bits_per_s", "value",
                                 number(each->value), "limit", number(each->limit),
                                 "sent_bits_per_s", number(each->sent), "received_bits_per_s",
                                 number(each->received), "new_errors", each->new_errors, "error",
                                 each->problem, "output", each->output, "sizes", sizes));
}

static void add_outcome(const struct bench_outcome *outcome, bool has_colour, struct buffer *out)
{
    (void)has_colour;
    const size_t failures = bench_outcome_count_failures(outcome);
    VECTOR_EACH (each, &outcome->measurements)
        add_measurement(outcome, each, out);
    VECTOR_EACH (fault, &outcome->faults)
        json_add_line(out,
                      json_pack("{ss ss ss ss? ss ss ss}", "type", "finding", "test", outcome->test,
                                "status", fault_gravity_names[fault->gravity], "host",
                                *fault->host ? fault->host : NULL, "subject", fault->subject,
                                "found", fault->found, "advice", fault->advice));
    json_add_line(out,
                  json_pack("{ss ss sI sb}", "type", "summary", "test", outcome->test, "faults",
                            (json_int_t)failures, "interrupted", outcome->interrupted));
}

bench_view *const bench_view_json = add_outcome;
