// SPDX-License-Identifier: GPL-2.0-or-later
/* Prometheus's text exposition of the latest sample. */
#ifndef IBTOP_OUTPUT_PROMETHEUS_H
#define IBTOP_OUTPUT_PROMETHEUS_H

#include "output/format.h"

/* What is exported unless the user chose columns: every counter of a port, and its link. */
void prometheus_default_columns(struct columns *columns);
void prometheus_add(const struct session *session, const struct rows *rows,
                    const struct columns *columns, struct buffer *out);

#endif
