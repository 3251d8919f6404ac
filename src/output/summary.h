// SPDX-License-Identifier: GPL-2.0-or-later
/* The lines that close a text stream. The first word of each ends in a colon. */
#ifndef IBTOP_OUTPUT_SUMMARY_H
#define IBTOP_OUTPUT_SUMMARY_H

#include "output/format.h"

/* Each row's average, peak and when it was, p95 and totals; a replay's span, gaps and findings. */
void summary_add_text(const struct page *page, struct buffer *out);

#endif
