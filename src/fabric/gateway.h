// SPDX-License-Identifier: GPL-2.0-or-later
/* The local port through which the fabric is reached. */
#ifndef IBTOP_FABRIC_GATEWAY_H
#define IBTOP_FABRIC_GATEWAY_H

#include "fabric/wire.h"
#include "source/probe.h"
#include "source/selection.h"

struct gateway {
    struct wire wire;
    struct port ports[MAD_KIND_COUNT]; /* the same, unless the adapter has an smi twin */
    struct channel channels[MAD_KIND_COUNT];
    struct probe_host *host; /* says when to stop */
    bool broken;
};

/* Opens the first active InfiniBand port of the selection. */
bool gateway_open(struct gateway *gateway, const struct sysroot *root,
                  const struct selection *selection, struct error *error);
/* Opens it again if its device has gone, as when the driver is reloaded. */
void gateway_mend(struct gateway *gateway);
void gateway_close(struct gateway *gateway);

#endif
