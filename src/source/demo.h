// SPDX-License-Identifier: GPL-2.0-or-later
/* A simulated training node with eight rails, demo0 to demo7. */
#ifndef IBTOP_SOURCE_DEMO_H
#define IBTOP_SOURCE_DEMO_H

#include "model/spec.h"
#include "source/probe.h"

/* Only the ports that `spec` picks; NULL with an error if that is none. */
struct probe *demo_new(const struct spec *spec, struct error *error);

#endif
