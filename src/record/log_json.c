// SPDX-License-Identifier: GPL-2.0-or-later
#include "record/log_line.h"

#include "base/clock.h"
#include "base/text.h"
#include "model/metric_key.h"

#include <jansson.h>
#include <string.h>

static bool read_time(const json_t *value, struct moment *moment)
{
    char seconds[TIME_TEXT_SIZE];
    if (json_is_number(value))
        return moment_parse(
            text_format(seconds, sizeof(seconds), "@%.3f", json_number_value(value)), moment);
    return json_is_string(value) && moment_parse(json_string_value(value), moment);
}

static bool put_value(struct log_row *row, enum metric_id metric, const json_t *value)
{
    if (metrics[metric].kind == KIND_TEXT)
        log_row_put_text(row, metric, json_string_value(value));
    else if (json_is_null(value) ||
             (json_is_number(value) && level_is_possible(json_number_value(value))))
        log_row_put_number(row, metric, json_is_number(value), json_number_value(value));
    else
        return false;
    return true;
}

static enum log_line read_object(json_t *object, struct log_row *row)
{
    const char *port = json_string_value(json_object_get(object, "port")),
               *host = json_string_value(json_object_get(object, "host")), *key = NULL;
    const json_t *interval = json_object_get(object, "interval_s");
    const double interval_s = json_number_value(interval);
    json_t *value = NULL;
    if (json_is_true(json_object_get(object, "summary")))
        return LOG_OTHER;
    if (!read_time(json_object_get(object, "time"), &row->time))
        return log_row_refuse(row, "no \"time\" such as \"2027-01-02T14:30:25Z\"");
    if (!port || !*port || strlen(port) >= sizeof(row->name))
        return log_row_refuse(row, "no \"port\", or one of over %zu bytes", sizeof(row->name) - 1);
    text_copy(row->name, sizeof(row->name), port);
    text_copy(row->host, sizeof(row->host), host ? host : "");
    if (interval && !json_is_null(interval) &&
        (!json_is_number(interval) || interval_s < 0 || interval_s > 1e8))
        return log_row_refuse(row, "\"interval_s\" is neither null nor a number of seconds");
    row->interval_ns = (int64_t)(interval_s * (double)NS_PER_S + 0.5);
    json_object_foreach(object, key, value)
    {
        enum metric_id metric = 0;
        if (metric_from_key(key, &metric) && !put_value(row, metric, value))
            return log_row_refuse(row, "\"%.40s\" is neither null nor a number from 0", key);
    }
    return row->columns.count
               ? LOG_ROW
               : log_row_refuse(row, "no key of ibtop's, such as \"rx_bytes_per_s\"");
}

enum log_line log_json_parse(const char *line, struct log_row *row)
{
    json_error_t error;
    json_t *object = json_loads(line, JSON_DECODE_INT_AS_REAL, &error);
    log_row_clear(row);
    const enum log_line result =
        object ? read_object(object, row)
               : log_row_refuse(row, "not one whole JSON object: %s", error.text);
    json_decref(object);
    return result;
}
