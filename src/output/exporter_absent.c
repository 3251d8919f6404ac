// SPDX-License-Identifier: GPL-2.0-or-later
#include "output/exporter.h"

struct output *exporter_new(const struct endpoint *endpoint, const struct columns *columns,
                            struct error *error)
{
    (void)endpoint, (void)columns;
    error_needs_library(error, "--listen", "libmicrohttpd");
    return NULL;
}
