// SPDX-License-Identifier: GPL-2.0-or-later
/* Which of this host's ports a spec picks. */
#ifndef IBTOP_SOURCE_SELECTION_H
#define IBTOP_SOURCE_SELECTION_H

#include "model/spec.h"
#include "source/port_probe.h"

struct selection {
    struct spec spec; /* empty: every real port */
    bool all;         /* idle VFs, representors and smi twins too */
};

/* Whether `port`, one of `ports`, is picked, and how. */
bool selection_takes(const struct selection *selection, const struct ports *ports,
                     const struct port *port, enum port_standing *standing);
/*
 * Lists the host's ports, and keeps those that are picked. Adds a warning for what the spec names
 * in vain; it is an error if that leaves none.
 */
bool selection_resolve(const struct selection *selection, const struct sysroot *root,
                       struct ports *picked, struct strings *warnings, struct error *error);

#endif
