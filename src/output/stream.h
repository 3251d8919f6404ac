// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that prints each period on stdout, in any format. */
#ifndef IBTOP_OUTPUT_STREAM_H
#define IBTOP_OUTPUT_STREAM_H

#include "output/format.h"

/* `style` must outlive it, and may change between periods. */
struct output *stream_new(const struct format *format, const struct style *style, bool summary);
/* While a screen is up the stream is muted. It starts again with a header. */
void stream_mute(struct output *output, bool muted);
/* For a screen: the summary is printed, or not, at the end, even if the stream is muted. */
void stream_want_summary(struct output *output, bool wanted);

#endif
