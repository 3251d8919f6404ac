// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines that close a text stream: each row's average, peak and totals. */
#ifndef IBTOP_OUTPUT_SUMMARY_H
#define IBTOP_OUTPUT_SUMMARY_H

#include "output/format.h"

void summary_add_text(const struct page *page, struct buffer *out);

#endif
