// SPDX-License-Identifier: GPL-2.0-or-later
#include "check/report_text.h"

bool report_add_json(const struct report *report, struct buffer *out, struct error *error)
{
    (void)report, (void)out;
    return error_needs_library(error, "--format json", "jansson");
}
