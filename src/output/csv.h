// SPDX-License-Identifier: GPL-2.0-or-later
/* Writing CSV as RFC 4180 has it. */
#ifndef IBTOP_OUTPUT_CSV_H
#define IBTOP_OUTPUT_CSV_H

#include "base/buffer.h"

#define CSV_LINE_END "\r\n"

/*
 * Adds one field of text, without a comma. What a spreadsheet would run as a formula gets an
 * apostrophe in front, so add negative numbers with buffer_add.
 */
void csv_add_text(struct buffer *out, const char *text);

#endif
