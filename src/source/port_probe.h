// SPDX-License-Identifier: GPL-2.0-or-later
/* The probe for one local port. */
#ifndef IBTOP_SOURCE_PORT_PROBE_H
#define IBTOP_SOURCE_PORT_PROBE_H

#include "source/port.h"
#include "source/probe.h"
#include "source/traffic.h"

enum port_standing {
    STANDING_NAMED,   /* the user named it */
    STANDING_MATCHED, /* by a glob, or by default */
    STANDING_DORMANT, /* a virtual function: left out until it has carried traffic */
};

struct probe *port_probe_new(const struct sysroot *root, const struct port *port,
                             enum source_choice choice, enum port_standing standing);

#endif
