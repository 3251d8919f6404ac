// SPDX-License-Identifier: GPL-2.0-or-later
/* The output that serves /metrics from the latest sample. */
#ifndef IBTOP_OUTPUT_EXPORTER_H
#define IBTOP_OUTPUT_EXPORTER_H

#include "output/format.h"
#include "output/listener.h"

/* NULL with an error if libmicrohttpd is missing. */
struct output *exporter_new(const struct endpoint *endpoint, const struct columns *columns,
                            struct error *error);

#endif
