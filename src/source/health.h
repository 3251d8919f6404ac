// SPDX-License-Identifier: GPL-2.0-or-later
/* A port's error, congestion, PFC and driver counters, and its PCIe rate. */
#ifndef IBTOP_SOURCE_HEALTH_H
#define IBTOP_SOURCE_HEALTH_H

#include "source/port_reader.h"
#include "source/probe.h"

struct health;

/* Opens nothing until a tick asks for one of its groups. */
struct health *health_new(void);
/* Adds the tick's groups to the sample's latest reading. */
void health_read(struct health *health, struct port_reader *reader, const struct tick *tick,
                 struct sample *sample);
void health_free(struct health *health);

#endif
