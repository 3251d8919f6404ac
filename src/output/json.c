// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/json.h"

static int append(const char *bytes, size_t length, void *out)
{
    buffer_add_bytes(out, bytes, length);
    return 0;
}

void json_add_value(struct buffer *out, json_t *value)
{
    /* Fifteen digits print 0.1 as 0.1. */
    json_dump_callback(value ? value : json_null(), append, out,
                       JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void json_add_line(struct buffer *out, json_t *value)
{
    json_add_value(out, value);
    buffer_add_char(out, '\n');
}

void json_add_string(struct buffer *out, const char *text)
{
    json_add_value(out, json_string(text));
}
