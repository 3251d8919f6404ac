// SPDX-License-Identifier: GPL-2.0-or-later
#include "cluster/hosts_feed.h"

struct feed *hosts_feed_new(const struct cluster_request *request, const struct sysroot *root,
                            const struct selection *selection, enum source_choice source,
                            struct error *error)
{
    (void)request, (void)root, (void)selection, (void)source;
    error_needs_library(error, "--hosts", "jansson");
    return NULL;
}
