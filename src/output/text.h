// SPDX-License-Identifier: GPL-2.0-or-later
/* The columns of the SAR stream, for the summary to line up with. */
#ifndef IBTOP_OUTPUT_TEXT_H
#define IBTOP_OUTPUT_TEXT_H

#include "output/statistic.h"

/* `label` stands where the time does. */
void text_add_label(const struct page *page, const char *label, const char *name,
                    struct buffer *out);
/* The same, for fields to follow; returns their `end`. */
size_t text_open_row(const struct page *page, const char *label, const char *name,
                     struct buffer *out);
/* Ends the field at `*end` + its width, or later if it must: fields never touch. */
void text_add_field(struct buffer *out, size_t *end, enum metric_id metric, const char *text,
                    size_t length);
void text_add_row(const struct page *page, const char *label, const struct row *row,
                  statistic *value, struct buffer *out);
const char *text_format_time(char out[TIME_TEXT_SIZE], const struct page *page, int64_t wall_ns);

#endif
