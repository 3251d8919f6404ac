// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/report_text.h"

#include "cluster/hostlist.h"
#include "output/json.h"

static json_t *text_or_null(const char *text)
{
    return *text ? json_string(text) : json_null();
}

bool report_add_json(const struct report *report, struct buffer *out, struct error *error)
{
    static const char *const names[RESULT_STATUS_COUNT] = {"PASS", "SKIP", "PASS", "WARN", "FAIL"};
    (void)error;
    VECTOR_EACH (entry, report) {
        const struct result *result = &(*entry)->result;
        const struct host_names *hosts = &(*entry)->hosts;
        struct buffer range = {0};
        if (hosts->count == 1)
            buffer_add(&range, *hosts->items);
        else
            hostlist_fold((char *const *)hosts->items, hosts->count, &range);
        json_add_line(
            out,
            json_pack("{so sI ss ss ss sb ss so so}", "host", text_or_null(buffer_text(&range)),
                      "host_count", (json_int_t)(range.length ? hosts->count : 0), "check",
                      result->check, "subject", result->subject, "status", names[result->status],
                      "advice", result->status == RESULT_ADVICE, "found", result->found, "expected",
                      text_or_null(result->expected), "fix", text_or_null(result->fix)));
        buffer_free(&range);
    }
    return true;
}
