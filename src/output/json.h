// SPDX-License-Identifier: GPL-2.0-or-later
/* jansson's values into a buffer. Only for files that are built with HAVE_JANSSON. */
#ifndef IBTOP_OUTPUT_JSON_H
#define IBTOP_OUTPUT_JSON_H

#include "base/buffer.h"

#include <jansson.h>

/* Adds `value` in compact form, and releases it. */
void json_add_value(struct buffer *out, json_t *value);
/* The same, as a line. */
void json_add_line(struct buffer *out, json_t *value);
/* Adds `text` as a JSON string; as null if it is NULL or not UTF-8. */
void json_add_string(struct buffer *out, const char *text);

#endif
