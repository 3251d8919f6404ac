// SPDX-License-Identifier: GPL-2.0-or-later
/* The probe that finds this host's ports, at the start and as they appear, and adds their probes.
 */
#ifndef IBTOP_SOURCE_PORT_FINDER_H
#define IBTOP_SOURCE_PORT_FINDER_H

#include "source/selection.h"

enum {
    WATCHED_PORT_MAX = 8192
};

/* Takes over the selection's spec. */
struct probe *port_finder_new(const struct sysroot *root, struct selection *selection,
                              enum source_choice choice);

#endif
