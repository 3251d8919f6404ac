// SPDX-License-Identifier: GPL-2.0-or-later
/* The probe that lists who holds QPs on the selected ports. */
#ifndef IBTOP_SOURCE_PROCESS_PROBE_H
#define IBTOP_SOURCE_PROCESS_PROBE_H

#include "source/selection.h"

/* Takes over the selection's spec. Unless they are shown, it doesn't say why it can't list them. */
struct probe *process_probe_new(const struct sysroot *root, struct selection *selection,
                                bool are_shown);

#endif
