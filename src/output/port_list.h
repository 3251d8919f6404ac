// SPDX-License-Identifier: GPL-2.0-or-later
/* --list-ports. */
#ifndef IBTOP_OUTPUT_PORT_LIST_H
#define IBTOP_OUTPUT_PORT_LIST_H

#include "base/buffer.h"
#include "source/selection.h"

void port_list_add(const struct sysroot *root, const struct selection *selection,
                   const struct ports *ports, enum source_choice choice, bool header,
                   struct buffer *out);

#endif
