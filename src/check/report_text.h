// SPDX-License-Identifier: GPL-2.0-or-later
/* A sorted report as text for people, and as JSON lines. */
#ifndef IBTOP_CHECK_REPORT_TEXT_H
#define IBTOP_CHECK_REPORT_TEXT_H

#include "base/error.h"
#include "check/result.h"

struct report_style {
    bool is_verbose, has_colour;
};

/* Its first line is the verdict, as Nagios shows it; then come the problems. */
void report_add_text(const struct report *report, struct report_style style, struct buffer *out);
/* An object for each result, passes too. It fails only in a build without jansson. */
bool report_add_json(const struct report *report, struct buffer *out, struct error *error);

#endif
